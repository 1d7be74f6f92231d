opscope_layer(edit PUBLIC opscope_ops)
