opscope_layer(targets PUBLIC opscope_quantize)
file(STRINGS ${PROJECT_SOURCE_DIR}/packaging/pip-litert.txt litertPin REGEX "^ai-edge-litert==")
string(REGEX REPLACE ".*==" "" litertVersion "${litertPin}")
set_property(SOURCE ask/installations.cpp PROPERTY COMPILE_DEFINITIONS
    OPSCOPE_ONNXRUNTIME_VERSION="${onnxruntime_VERSION}" OPSCOPE_LITERT_VERSION="${litertVersion}")

file(GLOB_RECURSE profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/targets/*.json)
qt_add_resources(opscope_targets targets BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${profiles})
