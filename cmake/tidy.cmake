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
set(unitStamps)
foreach(target IN LISTS targets)
    opscope_written_sources(${target} sources)
    get_target_property(sourceDir ${target} SOURCE_DIR)
    get_target_property(binaryDir ${target} BINARY_DIR)
    set(objects ${binaryDir}/CMakeFiles/${target}.dir)
    foreach(source IN LISTS sources)
        # A file is checked as it is compiled: alone, or in its group.
        get_property(group SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY OPSCOPE_GROUP)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
        if(group)
            cmake_path(GET group FILENAME unitName)
            set(unit ${group})
            set(object ${objects}/groups/${unitName}.o)
        else()
            set(unitName ${name})
            set(unit ${source})
            file(RELATIVE_PATH local ${sourceDir} ${source})
            set(object ${objects}/${local}.o)
        endif()
        set(unitStamp ${PROJECT_BINARY_DIR}/tidy/${unitName}.passed)
        if(NOT unitStamp IN_LIST unitStamps)
            list(APPEND unitStamps ${unitStamp})
            # The object file is rebuilt whenever an included file changes, so it stands for them all.
            add_custom_command(
                OUTPUT ${unitStamp}
                COMMAND ${PROJECT_SOURCE_DIR}/cmake/tidy-file ${OPSCOPE_CLANG_TIDY} ${unit} ${object} ${unitStamp}
                DEPENDS ${object} ${prelude} ${PROJECT_SOURCE_DIR}/.clang-tidy
                WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
                COMMENT "clang-tidy ${unitName}")
        endif()
        set(stamp ${PROJECT_BINARY_DIR}/tidy/${name}.passed)
        if(group)
            add_custom_command(OUTPUT ${stamp} COMMAND install -D /dev/null ${stamp} DEPENDS ${unitStamp} COMMENT "")
        endif()
        list(APPEND stamps ${stamp})
    endforeach()
endforeach()
add_custom_target(tidy DEPENDS ${stamps})
