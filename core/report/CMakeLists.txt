opscope_layer(report PUBLIC opscope_render)
