# What `cmake --install` and the packages hold. Every path in the tree is relative, so it can be moved.

set(programs opscope opscope-cli onnx2daq getsupportednodes)
set(documents share/doc/opscope)
# No other program's loader looks here, so the newer libstdc++ in it shadows nothing. core/run/worker.cpp
# knows this folder too.
set(private lib/opscope)

set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../${private}")
set_target_properties(opscope-worker PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS ${programs} DESTINATION bin)
install(TARGETS opscope-worker DESTINATION ${private})
install(FILES ${OPSCOPE_LITERT} DESTINATION ${private})

install(FILES packaging/opscope.desktop DESTINATION share/applications)
install(FILES packaging/opscope.xml DESTINATION share/mime/packages)
install(FILES resources/icons/opscope.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES LICENSE DESTINATION ${documents} RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${documents} OPTIONAL)
install(DIRECTORY docs DESTINATION ${documents})

# These are compiled into the programs from their headers.
foreach(library cli11 eigen3 flatbuffers)
    install(FILES /usr/share/doc/lib${library}-dev/copyright DESTINATION ${documents}/licenses/${library} OPTIONAL)
endforeach()

cmake_path(GET OPSCOPE_LITERT PARENT_PATH litertPackage)
file(GLOB litertLicense ${litertPackage}-*.dist-info/licenses/LICENSE)
install(FILES "${litertLicense}" DESTINATION ${documents}/licenses/litert)

list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
install(CODE "
    include([[${PROJECT_SOURCE_DIR}/cmake/bundle.cmake]])
    opscope_bundle(FROM [[${OPSCOPE_PREFIX_LIB}]] TO ${private} LICENSES ${documents}/licenses STRIP [[${CMAKE_STRIP}]]
        PROGRAMS [[${files};$<TARGET_FILE:opscope-worker>]])
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${PROJECT_SOURCE_DIR}/packaging/man-pages]]
        [[${CMAKE_RUNTIME_OUTPUT_DIRECTORY}]] \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/share/man/man1\")")

include(packaging/cpack.cmake)
