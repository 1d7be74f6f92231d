opscope_layer(formats PUBLIC opscope_targets PRIVATE onnx_library Snappy::snappy absl::crc32c)

foreach(format IN ITEMS daq ort)
    set(schema ${CMAKE_CURRENT_SOURCE_DIR}/${format}/${format}.fbs)
    set(header ${CMAKE_CURRENT_BINARY_DIR}/generated/${format}_generated.h)
    add_custom_command(
        OUTPUT ${header}
        COMMAND flatbuffers::flatc --cpp --scoped-enums -o generated ${schema}
        DEPENDS ${schema})
    target_sources(opscope_formats PRIVATE ${header})
endforeach()
target_include_directories(opscope_formats SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(opscope_formats PRIVATE flatbuffers::flatbuffers)

set(tensorflowMessages ${CMAKE_CURRENT_BINARY_DIR}/generated/tensorflow.pb)
add_custom_command(
    OUTPUT ${tensorflowMessages}.cc ${tensorflowMessages}.h
    COMMAND protobuf::protoc --cpp_out=generated -I${CMAKE_CURRENT_SOURCE_DIR}/tensorflow tensorflow.proto
    DEPENDS tensorflow/tensorflow.proto)
target_sources(opscope_formats PRIVATE ${tensorflowMessages}.cc)
set_source_files_properties(${tensorflowMessages}.cc PROPERTIES COMPILE_OPTIONS -w)
