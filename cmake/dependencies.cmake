# Every library that Opscope uses. packaging/ lists the packages that provide them.

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Svg PrintSupport Test)
find_package(QCustomPlotQt6 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FlatBuffers REQUIRED)
find_package(Threads REQUIRED)
find_package(Protobuf REQUIRED CONFIG)
find_package(absl REQUIRED) # Protobuf needs it anyway; it has the CRC-32C of TensorFlow's checkpoints.
find_package(Snappy REQUIRED)
find_package(ONNX REQUIRED)
find_package(onnxruntime REQUIRED)
# Nothing links to it: the worker loads it from its own folder when a .tflite is to be run.
find_library(OPSCOPE_LITERT LiteRt PATH_SUFFIXES litert/ai_edge_litert REQUIRED)

# Without the checkout's path, which Qt adds here for QFINDTESTDATA, ccache serves tests in every clone.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# ONNX Runtime needs the libstdc++ that lies beside it, which is newer than the system's.
get_target_property(runtimeLibrary onnxruntime::onnxruntime LOCATION)
cmake_path(GET runtimeLibrary PARENT_PATH OPSCOPE_PREFIX_LIB)
add_link_options(-L${OPSCOPE_PREFIX_LIB})
list(APPEND CMAKE_BUILD_RPATH ${OPSCOPE_PREFIX_LIB})

add_library(onnx_library INTERFACE)
target_link_libraries(onnx_library INTERFACE ONNX::onnx ONNX::onnx_proto protobuf::libprotobuf)

# Debian's CMake files for libzip insist on its command-line tools, which are another package.
find_library(OPSCOPE_LIBZIP zip REQUIRED)
add_library(zip_library INTERFACE)
target_link_libraries(zip_library INTERFACE ${OPSCOPE_LIBZIP})

# A large graph is millions of small allocations, and mimalloc opens one a quarter faster. The programs work without it.
add_library(opscope_allocator INTERFACE)
find_library(OPSCOPE_MIMALLOC mimalloc)
if(OPSCOPE_MIMALLOC AND NOT OPSCOPE_SANITIZERS)
    target_link_libraries(opscope_allocator INTERFACE ${OPSCOPE_MIMALLOC})
endif()
