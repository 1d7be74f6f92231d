opscope_layer(render PUBLIC Qt6::Gui opscope_layout opscope_support PRIVATE Qt6::Svg opscope_schema)
