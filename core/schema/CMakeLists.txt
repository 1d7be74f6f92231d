opscope_layer(schema PUBLIC opscope_graph PRIVATE opscope_onnx)
