opscope_layer(layout PUBLIC opscope_graph)
