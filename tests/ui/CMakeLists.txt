opscope_tests(opscope_ui)
add_dependencies(ui_ask_test fake_openvino opscope-worker)
add_dependencies(ui_run_test opscope-worker)
add_dependencies(ui_editing_test opscope-worker)
