opscope_tests(opscope_jobs)
target_link_libraries(ask_command_test PRIVATE app_helpers)
target_include_directories(ask_command_test PRIVATE ../app)

# Stand-ins for the libraries of installed runtimes, which tests find in fakes/ beside themselves.
foreach(name onnxruntime openvino)
    add_library(fake_${name} MODULE fakes/${name}.cpp)
    set_target_properties(fake_${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin/fakes)
    add_dependencies(ask_command_test fake_${name} opscope-worker)
endforeach()
# Only its header is used, but the path to that comes with ONNX's library.
target_link_libraries(fake_onnxruntime PRIVATE onnx_library)
