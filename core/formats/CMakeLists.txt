opscope_layer(formats PUBLIC opscope_targets PRIVATE onnx_library Snappy::snappy absl::crc32c)

foreach(schema IN ITEMS daq/daq.fbs ort/ort.fbs tflite/tflite.fbs tflite/tflite_metadata.fbs)
    cmake_path(GET schema STEM name)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/${name})
    add_custom_command(
        OUTPUT ${stem}_generated.h ${stem}_bfbs_generated.h
        BYPRODUCTS ${stem}.bfbs
        COMMAND flatbuffers::flatc --cpp --scoped-enums --binary --schema --bfbs-gen-embed -o generated
                ${CMAKE_CURRENT_SOURCE_DIR}/${schema}
        DEPENDS ${schema})
    target_sources(opscope_formats PRIVATE ${stem}_generated.h)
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
