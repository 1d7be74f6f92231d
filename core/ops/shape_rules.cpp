#include "ops/shape_rules.h"

#include "ops/contrib/contrib_rules.h"
#include "ops/schema/catalogue.h"

namespace opscope {

std::optional<Types> inferByOwnRule(const Operation& operation) {
    static const ShapeRules rules = [] {
        ShapeRules all;
        for (const auto family : {windowRules, reshapingRules, gapRules, controlFlowRules, commonRules})
            all.merge(family());
        return all;
    }();
    const Node& node = operation.node;
    // The rules rely on checkNode, and a contrib operator may have the name of one of ONNX's.
    const OperatorSchema* schema = findSchema(node);
    if (!schema)
        return Types();
    if (schema->isContrib())
        return contrib::infer(operation);
    const auto rule = rules.find(node.op);
    return rule == rules.end() ? std::nullopt : rule->second(operation);
}

} // namespace opscope
