opscope_layer(support PUBLIC opscope_convert opscope_analyze opscope_schema)

file(GLOB profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/targets/*.json)
qt_add_resources(opscope_support targets BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${profiles})
