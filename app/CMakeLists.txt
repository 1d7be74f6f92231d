# `programs` builds all that a user runs.
add_custom_target(programs)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS folders)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
