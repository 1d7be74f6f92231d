opscope_layer(formats PUBLIC opscope_targets PRIVATE onnx_library Snappy::snappy absl::crc32c)

set(daqHeader ${CMAKE_CURRENT_BINARY_DIR}/generated/daq_generated.h)
add_custom_command(
    OUTPUT ${daqHeader}
    COMMAND flatbuffers::flatc --cpp --scoped-enums -o generated ${CMAKE_CURRENT_SOURCE_DIR}/daq/daq.fbs
    DEPENDS daq/daq.fbs)
target_sources(opscope_formats PRIVATE ${daqHeader})
target_include_directories(opscope_formats SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(opscope_formats PRIVATE flatbuffers::flatbuffers)

set(tensorflowMessages ${CMAKE_CURRENT_BINARY_DIR}/generated/tensorflow.pb)
add_custom_command(
    OUTPUT ${tensorflowMessages}.cc ${tensorflowMessages}.h
    COMMAND protobuf::protoc --cpp_out=generated -I${CMAKE_CURRENT_SOURCE_DIR}/tensorflow tensorflow.proto
    DEPENDS tensorflow/tensorflow.proto)
target_sources(opscope_formats PRIVATE ${tensorflowMessages}.cc)
set_source_files_properties(${tensorflowMessages}.cc PROPERTIES COMPILE_OPTIONS -w)
