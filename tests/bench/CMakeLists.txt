# The programs that benchmarks run. They are not tests.
add_executable(graph_frames graph_frames.cpp)
target_link_libraries(graph_frames PRIVATE opscope_allocator opscope_ui)
set_target_properties(graph_frames PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
set_target_properties(graph_frames PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # They are QtTest's.
