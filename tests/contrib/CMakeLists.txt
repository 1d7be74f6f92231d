opscope_tests(opscope_run)
add_dependencies(contrib_helpers opscope-worker)
