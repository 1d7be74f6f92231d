add_executable(opscope main.cpp)
target_link_libraries(opscope PRIVATE opscope_allocator opscope_ui opscope_translations)
add_dependencies(programs opscope)
