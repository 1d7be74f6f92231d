opscope_layer(render PUBLIC Qt6::Gui opscope_layout opscope_targets PRIVATE opscope_formats Qt6::Svg)
