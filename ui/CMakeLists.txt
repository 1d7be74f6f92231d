opscope_layer(ui
    PUBLIC Qt6::Widgets opscope_jobs opscope_render
    PRIVATE opscope_report Qt6::Svg QCustomPlotQt6::QCustomPlotQt6)
set_target_properties(opscope_ui PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(opscope_ui icons BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons} PREFIX /)

# QCustomPlot's header uses `foreach`.
set_source_files_properties(common/node_chart.cpp PROPERTIES
    COMPILE_OPTIONS -UQT_NO_FOREACH SKIP_PRECOMPILE_HEADERS ON)
