// LiteRT's builtin operators, and the versions of each that the bundled release resolves.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace opscope::tflite {

struct Builtin {
    std::string_view name;
    std::string_view options; ///< The name of its table in the schema; empty if it has none.
    int32_t firstVersion = 0; ///< Both are 0 if LiteRT has no kernel for it.
    int32_t lastVersion = 0;

    bool resolves(int32_t version) const {
        return firstVersion > 0 && version >= firstVersion && version <= lastVersion;
    }
};

/// By code.
std::span<const Builtin> builtins();
/// Null for any other name, such as the "BUILTIN_250" that the reader makes of a code that is newer than these.
const Builtin* findBuiltin(std::string_view name);

} // namespace opscope::tflite
