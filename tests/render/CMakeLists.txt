opscope_tests(opscope_render opscope_formats Qt6::Svg)
