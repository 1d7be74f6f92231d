opscope_layer(migrate PUBLIC opscope_ir)

qt_add_resources(opscope_migrate migrate BASE ${PROJECT_SOURCE_DIR}/resources PREFIX /
                 FILES ${PROJECT_SOURCE_DIR}/resources/migrate/tensorflow-1.0.txt)
