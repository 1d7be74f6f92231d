opscope_layer(ui PUBLIC Qt6::Widgets opscope_jobs opscope_render PRIVATE QCustomPlotQt6::QCustomPlotQt6)
set_target_properties(opscope_ui PROPERTIES AUTOMOC ON)
