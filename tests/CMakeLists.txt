# opscope_tests(LIBRARY...)
#
# Makes a QtTest program of each NAME_test.cpp in the current folder, run by CTest as FOLDER.NAME. The folder's
# other .cpp files are helpers that those programs share.
function(opscope_tests)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
    file(GLOB helpers CONFIGURE_DEPENDS *.cpp)
    list(REMOVE_ITEM helpers ${tests})
    set(libraries opscope_testing ${ARGN})
    if(helpers)
        add_library(${folder}_helpers STATIC ${helpers})
        target_link_libraries(${folder}_helpers PUBLIC ${libraries})
        set(libraries ${folder}_helpers)
    endif()
    foreach(source IN LISTS tests)
        cmake_path(GET source STEM stem)
        add_executable(${folder}_${stem} ${source})
        target_link_libraries(${folder}_${stem} PRIVATE ${libraries})
        # One folder below build/, like bin/, so that tests find the programs as ../bin/NAME.
        set_target_properties(${folder}_${stem} PROPERTIES
            AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
        string(REGEX REPLACE "_test$" "" name ${stem})
        add_test(NAME ${folder}.${name} COMMAND ${folder}_${stem})
        set_tests_properties(${folder}.${name} PROPERTIES
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;LC_ALL=C.UTF-8;LANGUAGE=en" TIMEOUT 900)
    endforeach()
endfunction()

# Test code is long and runs once, so it is not worth optimising.
add_compile_options(${unoptimised})

file(GLOB common CONFIGURE_DEPENDS common/*.cpp)
add_library(opscope_testing STATIC ${common})
set_property(SOURCE common/source_path.cpp PROPERTY COMPILE_DEFINITIONS OPSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(opscope_testing PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(opscope_testing PUBLIC Qt6::Test opscope_ir)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS folders)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
