opscope_layer(targets PUBLIC opscope_run)

file(GLOB_RECURSE profiles CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/targets/*.json)
qt_add_resources(opscope_targets targets BASE ${PROJECT_SOURCE_DIR}/resources PREFIX / FILES ${profiles})
