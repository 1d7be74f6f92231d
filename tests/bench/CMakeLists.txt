# The programs that benchmarks run. They are not tests.
foreach(program edit_speed graph_frames)
    add_executable(${program} ${program}.cpp)
    target_link_libraries(${program} PRIVATE opscope_allocator opscope_ui)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
    set_target_properties(${program} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON) # They are QtTest's.
endforeach()
