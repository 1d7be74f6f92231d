opscope_layer(base PUBLIC Qt6::Core Threads::Threads)
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS OPSCOPE_VERSION="${PROJECT_VERSION}")
