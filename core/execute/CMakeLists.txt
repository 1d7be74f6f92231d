opscope_layer(execute PUBLIC opscope_analyze opscope_formats PRIVATE opscope_schema opscope_translate EXCEPT runtime.cpp)

# A library of its own, so that only the worker loads ONNX Runtime.
add_library(opscope_runtime STATIC runtime.cpp)
target_link_libraries(opscope_runtime PUBLIC opscope_execute PRIVATE opscope_onnx onnxruntime::onnxruntime)
