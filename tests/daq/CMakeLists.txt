opscope_tests(opscope_formats)
add_dependencies(daq_helpers opscope-worker)
