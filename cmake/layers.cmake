# opscope_layer(NAME [PUBLIC lib...] [PRIVATE lib...] [EXCEPT file...])
#
# Makes the library opscope_NAME from the .cpp files below the current folder. Its headers are included as
# "NAME/file.h" through a link in a folder that only its dependants see, so a wrong include fails to build.
function(opscope_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE;EXCEPT")
    set(view ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${view})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
    list(TRANSFORM arg_EXCEPT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    list(REMOVE_ITEM sources "" ${arg_EXCEPT})
    add_library(opscope_${name} STATIC ${sources})
    set_target_properties(opscope_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_include_directories(opscope_${name} PUBLIC ${view})
    target_link_libraries(opscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Sets `result` to the targets of a folder and of all below it.
function(opscope_collect_targets folder result)
    get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
    get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
    foreach(child IN LISTS children)
        opscope_collect_targets(${child} below)
        list(APPEND targets ${below})
    endforeach()
    set(${result} ${targets} PARENT_SCOPE)
endfunction()
