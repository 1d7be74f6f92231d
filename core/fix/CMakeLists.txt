opscope_layer(fix PUBLIC opscope_rewrite opscope_support)
