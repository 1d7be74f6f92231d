opscope_layer(layout PUBLIC opscope_ir)
