opscope_layer(quantize PUBLIC opscope_run)
