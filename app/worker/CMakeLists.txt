add_executable(opscope-worker main.cpp runtime.cpp)
target_link_libraries(opscope-worker PRIVATE opscope_execute opscope_onnx onnxruntime::onnxruntime)
add_dependencies(programs opscope-worker)
