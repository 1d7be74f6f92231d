opscope_layer(formats PUBLIC opscope_graph PRIVATE opscope_onnx)
