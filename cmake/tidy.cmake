# The target `tidy` runs clang-tidy on every compiled file that has not passed in its present form.

find_program(OPSCOPE_CLANG_TIDY clang-tidy-22)
find_program(OPSCOPE_CLANG clang++-22)
if(NOT OPSCOPE_CLANG_TIDY OR NOT OPSCOPE_CLANG)
    return()
endif()

set(prelude ${PROJECT_BINARY_DIR}/tidy-prelude.pch)
add_custom_command(
    OUTPUT ${prelude}
    COMMAND ${OPSCOPE_CLANG} -std=c++20 -O2 -fPIC -DNDEBUG -DQT_NO_DEBUG
            "-isystem$<JOIN:$<TARGET_PROPERTY:Qt6::Core,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>"
            -fpch-instantiate-templates -MD -MF ${prelude}.d
            -x c++-header ${PROJECT_SOURCE_DIR}/cmake/tidy_prelude.h -o ${prelude}
    DEPENDS ${OPSCOPE_CLANG}
    DEPFILE ${prelude}.d
    COMMAND_EXPAND_LISTS VERBATIM)

opscope_collect_targets(${PROJECT_SOURCE_DIR} targets)
set(stamps)
foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    get_target_property(sourceDir ${target} SOURCE_DIR)
    get_target_property(binaryDir ${target} BINARY_DIR)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${sourceDir})
        cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
        if(generated)
            continue()
        endif()
        file(RELATIVE_PATH local ${sourceDir} ${source})
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
        set(object ${binaryDir}/CMakeFiles/${target}.dir/${local}.o)
        set(stamp ${PROJECT_BINARY_DIR}/tidy/${name}.passed)
        # The object file is rebuilt whenever an included header changes, so it stands for them all.
        add_custom_command(
            OUTPUT ${stamp}
            COMMAND ${PROJECT_SOURCE_DIR}/cmake/tidy-file ${OPSCOPE_CLANG_TIDY} ${source} ${object} ${stamp}
            DEPENDS ${object} ${prelude} ${PROJECT_SOURCE_DIR}/.clang-tidy
            WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
            COMMENT "clang-tidy ${name}")
        list(APPEND stamps ${stamp})
    endforeach()
endforeach()
add_custom_target(tidy DEPENDS ${stamps})
