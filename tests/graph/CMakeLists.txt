opscope_tests()
