opscope_tests(daq_helpers)
