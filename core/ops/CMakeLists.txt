opscope_layer(ops PUBLIC opscope_onnx PRIVATE onnx_library)
