#include "formats/tflite/lowering/operators.h"

namespace opscope::tflite::lowering {

const Operator* findOperator(std::string_view op) {
    static const auto byName = [] {
        std::unordered_map<std::string_view, Operator> all;
#define OPSCOPE_OPERATORS(function)                                                                                    \
    for (const Operator& each : function())                                                                            \
        all.emplace(each.op, each);
#include "formats/tflite/lowering/operators.inc"
#undef OPSCOPE_OPERATORS
        return all;
    }();
    const auto found = byName.find(op);
    return found == byName.end() ? nullptr : &found->second;
}

} // namespace opscope::tflite::lowering
