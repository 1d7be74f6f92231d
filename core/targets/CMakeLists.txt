opscope_layer(targets PUBLIC opscope_quantize)
set_source_files_properties(ask/installations.cpp PROPERTIES
    COMPILE_DEFINITIONS OPSCOPE_ONNXRUNTIME_VERSION="${onnxruntime_VERSION}")

file(GLOB_RECURSE profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/targets/*.json)
qt_add_resources(opscope_targets targets BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${profiles})
