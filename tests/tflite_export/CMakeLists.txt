# The small and the random models are those that the daq converter is tested on.
opscope_tests(opscope_jobs daq_helpers)
