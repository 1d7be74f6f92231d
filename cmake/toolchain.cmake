# Warnings, and the tools that shorten a build when they are installed.

option(OPSCOPE_WERROR "Treat compiler warnings as errors" OFF)

# Another compiler gets its own defaults, and `unoptimised` stays empty.
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
    set(unoptimised -O0)
    # Designated initializers leave members at their defaults on purpose.
    add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
    if(LINUX)
        add_compile_options(-fno-semantic-interposition)
    endif()
    if(OPSCOPE_WERROR)
        add_compile_options(-Werror)
    endif()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # g++ 12 reports an impossible overlap inside std::string's operator+ (GCC bug 105329).
    add_compile_options(-Wno-restrict)
endif()
add_compile_definitions(QT_NO_FOREACH)

find_program(OPSCOPE_CCACHE ccache)
if(OPSCOPE_CCACHE AND UNIX)
    # With paths relative to the checkout, a second clone reuses the first one's objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
        CCACHE_SLOPPINESS=pch_defines,time_macros ${OPSCOPE_CCACHE})
endif()

if(LINUX)
    find_program(OPSCOPE_MOLD mold)
    if(OPSCOPE_MOLD)
        add_link_options(-fuse-ld=mold)
    endif()
    add_link_options(LINKER:--as-needed)
endif()

# moc 6.4 cannot parse libstdc++'s <concepts> when it meets that header first; its include guard keeps it out.
list(APPEND CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
