#include "ops/contrib/contrib_rules.h"

#include "ops/contrib/standard_twin.h"

namespace opscope::contrib {

std::string keyOf(const Node& node) {
    static const std::unordered_map<std::string_view, const char*> prefixes = {
        {"", "onnx."}, {"com.microsoft", ""}, {"com.microsoft.nchwc", "nchwc."}, {"com.ms.internal.nhwc", "nhwc."}};
    const auto prefix = prefixes.find(node.domain);
    return prefix == prefixes.end() ? std::string() : prefix->second + node.op;
}

Types infer(const Operation& operation) {
    static const ShapeRules rules = [] {
        ShapeRules all;
        for (const auto family :
             {attentionRules, imageRules, normalizationRules, sameShapeRules, searchRules, tensorRules})
            all.merge(family());
        return all;
    }();
    const auto rule = rules.find(keyOf(operation.node));
    std::optional<Types> types = rule == rules.end() ? std::nullopt : rule->second(operation);
    return types ? std::move(*types) : inferByTwin(operation);
}

} // namespace opscope::contrib
