#include "analyze/shape_rules.h"

namespace opscope {

std::optional<Types> inferByOwnRule(const Operation& operation) {
    static const ShapeRules rules = [] {
        ShapeRules all;
        for (const auto family : {windowRules, reshapingRules, legacyRules, loopRules})
            all.merge(family());
        return all;
    }();
    const Node& node = operation.node;
    const auto rule = node.domain.empty() && node.opset > 0 ? rules.find(node.op) : rules.end();
    return rule == rules.end() ? std::nullopt : rule->second(operation);
}

} // namespace opscope
