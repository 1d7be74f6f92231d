opscope_layer(onnx PUBLIC opscope_ir PRIVATE onnx_library)
