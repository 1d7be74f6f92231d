opscope_layer(run PUBLIC opscope_edit EXCEPT runtime.cpp)

# A library of its own, so that only the worker loads ONNX Runtime.
add_library(opscope_runtime STATIC runtime.cpp)
target_link_libraries(opscope_runtime PUBLIC opscope_run PRIVATE onnx_library onnxruntime::onnxruntime)
