add_executable(opscope-worker main.cpp)
target_link_libraries(opscope-worker PRIVATE opscope_runtime)
add_dependencies(programs opscope-worker)

file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK ${OPSCOPE_LITERT} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/libLiteRt.so SYMBOLIC)
