#include "ops/open_sizes/open_size_rules.h"

#include <algorithm>

namespace opscope {

void addOpenSizes(const Operation& operation, Types& types) {
    static const OpenSizeRules rules = [] {
        OpenSizeRules all;
        for (const auto family : {broadcastingSizeRules, layoutSizeRules, lengthSizeRules})
            all.merge(family());
        return all;
    }();
    const auto isStatic = [](const ValueType& type) {
        return type.shape && std::ranges::all_of(*type.shape, &Dim::isKnown);
    };
    if (!operation.node.domain.empty() || std::ranges::all_of(types, isStatic))
        return;
    if (const auto rule = rules.find(operation.node.op); rule != rules.end())
        rule->second(operation, types);
}

Shape* resultOfRank(Types& types, size_t rank) {
    return types[0].shape && types[0].shape->size() == rank ? &*types[0].shape : nullptr;
}

SizeExpr scalarIn(const Operation& operation, size_t input) {
    const std::optional<Terms> terms = operation.terms(input);
    return terms && terms->size() == 1 ? terms->front().value : SizeExpr();
}

} // namespace opscope
