# opscope_translations embeds each opscope_LANGUAGE.ts, and Qt's own texts in that language, in a program that links it.
find_package(Qt6 REQUIRED COMPONENTS LinguistTools)

file(GLOB catalogues CONFIGURE_DEPENDS opscope_*.ts)
set(entries)
foreach(catalogue IN LISTS catalogues)
    cmake_path(GET catalogue STEM name)
    string(REPLACE opscope qtbase qtName ${name})
    find_file(OPSCOPE_${qtName} ${qtName}.qm REQUIRED NO_DEFAULT_PATH
              PATHS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_TRANSLATIONS})
    set(compiled ${CMAKE_CURRENT_BINARY_DIR}/${name}.qm)
    add_custom_command(OUTPUT ${compiled} DEPENDS ${catalogue} COMMAND Qt6::lrelease -silent ${catalogue} -qm ${compiled})
    string(APPEND entries "<file alias=\"${name}.qm\">${compiled}</file>\n"
                          "<file alias=\"${qtName}.qm\">${OPSCOPE_${qtName}}</file>\n")
endforeach()

file(CONFIGURE OUTPUT translations.qrc CONTENT "<RCC><qresource prefix=\"/translations\">\n${entries}</qresource></RCC>\n")
qt_add_resources(sources ${CMAKE_CURRENT_BINARY_DIR}/translations.qrc OPTIONS --no-compress)
add_library(opscope_translations OBJECT ${sources})
