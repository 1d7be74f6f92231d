opscope_tests(opscope_jobs opscope_formats)
add_dependencies(fix_fix_test opscope-cli opscope-worker)
add_dependencies(fix_exact_test opscope-worker)
