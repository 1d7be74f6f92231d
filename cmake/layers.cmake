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
    if(OPSCOPE_SANITIZERS)
        target_precompile_headers(opscope_${name} REUSE_FROM opscope_precompiled)
    endif()
endfunction()
