opscope_layer(ir PUBLIC opscope_base)
