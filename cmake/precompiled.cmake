# Parses the headers of Qt and the standard library once for each kind of code, which halves a build.

# opscope_precompile(NAME FOLDERS folder... LINK lib... [OPTIONS flag...] HEADERS header...)
function(opscope_precompile name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINK;OPTIONS;HEADERS")
    add_library(precompiled_${name} OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
    target_link_libraries(precompiled_${name} PRIVATE ${arg_LINK})
    target_compile_options(precompiled_${name} PRIVATE ${arg_OPTIONS})
    target_precompile_headers(precompiled_${name} PRIVATE
        <QCoreApplication> <QDir> <QFileInfo> <QJsonArray> <QJsonDocument> <QJsonObject> <QRegularExpression>
        <QStringList> <algorithm> <array> <cmath> <functional> <map> <memory> <numeric> <optional> <random> <ranges>
        <set> <span> <unordered_map> <unordered_set> <variant> ${arg_HEADERS})
    foreach(folder IN LISTS arg_FOLDERS)
        opscope_collect_targets(${PROJECT_SOURCE_DIR}/${folder} targets)
        foreach(target IN LISTS targets)
            get_target_property(type ${target} TYPE)
            # Qt's object libraries hold only resources.
            if(type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$")
                target_precompile_headers(${target} REUSE_FROM precompiled_${name})
            endif()
        endforeach()
    endforeach()
endfunction()

file(CONFIGURE OUTPUT precompiled.cpp CONTENT "")
opscope_precompile(core FOLDERS core app LINK Qt6::Core)
opscope_precompile(ui FOLDERS ui LINK Qt6::Widgets
    HEADERS <QAction> <QApplication> <QBoxLayout> <QHeaderView> <QLabel> <QPainter> <QPushButton> <QTableView>)
if(BUILD_TESTING)
    # Not <QTest>, which reads differently in a program that has windows.
    opscope_precompile(tests FOLDERS tests LINK Qt6::Test OPTIONS ${unoptimised}
        HEADERS <QAbstractItemModel> <QCborMap> <QProcess> <QTemporaryDir> <QtTest/qtestcase.h>)
endif()
