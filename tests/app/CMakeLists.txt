opscope_tests(opscope_formats)
target_compile_definitions(app_helpers PRIVATE OPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(app_helpers opscope-cli)
add_dependencies(app_examples_test programs)
