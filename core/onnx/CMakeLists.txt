opscope_layer(onnx PUBLIC opscope_ir PRIVATE onnx_library)

file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/schemas/*.json)
qt_add_resources(opscope_onnx schemas BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${schemas})
