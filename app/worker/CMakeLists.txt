add_executable(opscope-worker main.cpp)
target_link_libraries(opscope-worker PRIVATE opscope_runtime)
add_dependencies(programs opscope-worker)
