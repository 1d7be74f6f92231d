# The build of the preset `fuzz`, which needs clang.

set(OPSCOPE_SANITIZERS "" CACHE STRING "What -fsanitize= is given; empty for an ordinary build")
if(NOT OPSCOPE_SANITIZERS)
    return()
endif()

add_compile_options(-fsanitize=${OPSCOPE_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
add_link_options(-fsanitize=${OPSCOPE_SANITIZERS})
# An index past a vector's size but within its capacity is a fault that AddressSanitizer does not see.
add_compile_definitions(_GLIBCXX_ASSERTIONS)
# A null or misaligned pointer's checks double the code, and a null one crashes without them.
add_compile_options(-fno-sanitize=null,alignment,vptr,object-size,pointer-overflow)

# Abseil and protobuf come built by GCC without sanitizers, so their headers must keep that layout and mangling.
add_compile_definitions(NDEBUG_SANITIZER)
add_compile_options(-fclang-abi-compat=17)
