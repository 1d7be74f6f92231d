file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(opscope-cli ${sources})
target_link_libraries(opscope-cli PRIVATE opscope_jobs opscope_report opscope_translations CLI11::CLI11)
add_dependencies(programs opscope-cli)
