opscope_layer(translate PUBLIC opscope_formats)
