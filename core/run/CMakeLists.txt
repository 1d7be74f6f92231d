set(workerSources runtime.cpp litert/session.cpp installed/onnxruntime.cpp installed/openvino.cpp)
opscope_layer(run PUBLIC opscope_edit PRIVATE Qt6::Gui zip_library EXCEPT ${workerSources})

# A library of its own, so that only the worker loads ONNX Runtime.
add_library(opscope_runtime STATIC ${workerSources})
target_link_libraries(opscope_runtime PUBLIC opscope_run PRIVATE onnx_library onnxruntime::onnxruntime)
