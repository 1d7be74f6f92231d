opscope_tests(opscope_jobs opscope_formats opscope_migrate)
target_compile_definitions(fuzz_replay_test PRIVATE OPSCOPE_FUZZ_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(fuzz_limits_test opscope-cli)
add_dependencies(fuzz_replay_test opscope-cli)

# Every build compiles the fuzzer, so that it is linted and does not rot; only the preset `fuzz` can link it.
add_library(fuzz_callbacks OBJECT program/fuzzer.cpp)
target_link_libraries(fuzz_callbacks PUBLIC fuzz_helpers)
if(OPSCOPE_SANITIZERS MATCHES fuzzer)
    add_executable(opscope-fuzz)
    target_link_libraries(opscope-fuzz PRIVATE fuzz_callbacks)
    target_link_options(opscope-fuzz PRIVATE -fsanitize=fuzzer)
    # Coverage of the mutator itself would count as progress.
    set_source_files_properties(mutation.cpp PROPERTIES
        COMPILE_OPTIONS "-O1;-fno-sanitize=all" SKIP_PRECOMPILE_HEADERS ON)
endif()
