opscope_tests(opscope_jobs Qt6::Gui)
add_dependencies(samples_helpers opscope-worker)
