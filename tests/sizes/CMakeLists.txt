opscope_tests(opscope_run)
add_dependencies(sizes_sweep_test opscope-worker)
