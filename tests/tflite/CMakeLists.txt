opscope_tests(opscope_jobs)
# The reader's files are made by flatc, so that no mistake that it shares with our writer goes unseen.
target_compile_definitions(tflite_reader_test PRIVATE OPSCOPE_FLATC="$<TARGET_FILE:flatbuffers::flatc>")
add_dependencies(tflite_shared_files_test opscope-worker)
add_dependencies(tflite_translation_test opscope-worker)
