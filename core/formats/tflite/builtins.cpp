#include "formats/tflite/builtins.h"

#include <array>
#include <unordered_map>

namespace opscope::tflite {

std::span<const Builtin> builtins() {
    static constexpr auto all = std::to_array<Builtin>({
#include "formats/tflite/builtins.inc"
    });
    return all;
}

const Builtin* findBuiltin(std::string_view name) {
    static const auto byName = [] {
        std::unordered_map<std::string_view, const Builtin*> found;
        for (const Builtin& builtin : builtins())
            found.emplace(builtin.name, &builtin);
        return found;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

} // namespace opscope::tflite
