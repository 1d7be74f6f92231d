add_executable(onnx2daq main.cpp)
target_link_libraries(onnx2daq PRIVATE opscope_jobs)
add_dependencies(programs onnx2daq)
