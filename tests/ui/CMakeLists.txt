opscope_tests(opscope_ui)
