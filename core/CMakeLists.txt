# The layers from the bottom up. Each may use only those before it.
file(GLOB present CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(layer graph schema formats analyze rewrite translate execute convert support fix layout render migrate report jobs)
    if(${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt IN_LIST present)
        add_subdirectory(${layer})
    endif()
endforeach()
