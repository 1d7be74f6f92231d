#include "formats/tensorflow/translation/operators.h"

namespace opscope::tf {

const Translate* findOperator(std::string_view name) {
    static const auto byName = [] {
        std::map<std::string_view, Translate> all;
#define FAMILY(family)                                                                                                 \
    for (const Operator& each : family())                                                                              \
        all.emplace(each.name, each.translate);
#include "formats/tensorflow/translation/families.inc"
#undef FAMILY
        return all;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : &found->second;
}

} // namespace opscope::tf
