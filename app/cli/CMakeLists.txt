file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(opscope-cli ${sources})
target_link_libraries(opscope-cli PRIVATE opscope_jobs opscope_report opscope_translations CLI11::CLI11)
add_dependencies(programs opscope-cli)

# CLI11 is all templates, runs once, and takes several times as long to compile with optimisation.
set_source_files_properties(parser.cpp PROPERTIES COMPILE_OPTIONS "${unoptimised}" SKIP_PRECOMPILE_HEADERS ON)
