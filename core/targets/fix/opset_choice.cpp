#include "targets/fix/opset_choice.h"

#include "edit/versions.h"
#include "ops/schema/catalogue.h"
#include "targets/profile/profile.h"

#include <algorithm>

namespace opscope {
namespace {

/// How many of the operators the target lacks at this opset, though it has them at another.
int64_t countLacking(const std::set<std::string_view>& operators, const Profile& profile, int32_t opset) {
    return std::ranges::count_if(operators, [&](std::string_view op) {
        // The one becomes the other on the way.
        const std::string_view spelt = op == "Resize" || op == "Upsample" ? (opset < 10 ? "Upsample" : "Resize") : op;
        return (profile.find("", op) || profile.find("", spelt)) &&
               !(findOnnxSchema("", spelt, opset) && profile.kernelAt("", spelt, opset));
    });
}

std::set<std::string_view> standardOperatorsOf(const Model& model) {
    std::set<std::string_view> operators;
    for (const NodeRef at : rewrite::nodesInUse(model)) {
        if (const Node& node = model.node(at); node.is(node.op) && !node.is("Constant"))
            operators.insert(node.op);
    }
    return operators;
}

/// Those that the target reads and that have a cost below `bound`, by cost, lacking operators and distance.
std::vector<int32_t> cheaperOpsets(const std::set<std::string_view>& operators, int32_t own, const Target& target,
                                   int64_t bound, const std::function<int64_t(int32_t)>& costAt) {
    const int64_t newest = std::min(newestOpsets().at(""), target.newestOpset == 0 ? INT64_MAX : target.newestOpset);
    std::vector<int32_t> opsets;
    std::map<int32_t, std::tuple<int64_t, int64_t, int32_t>> ranks;
    for (int32_t opset = rewrite::oldestReachableOpset; opset <= newest && bound > 0; ++opset) {
        if (const int64_t cost = opset == own ? bound : costAt(opset); cost < bound) {
            ranks[opset] = {cost, countLacking(operators, *target.profile, opset), std::abs(opset - own)};
            opsets.push_back(opset);
        }
    }
    std::ranges::stable_sort(opsets, {}, [&](int32_t opset) { return ranks[opset]; });
    return opsets;
}

} // namespace

std::vector<int32_t> betterOpsets(const Model& model, const Target& target) {
    const int32_t own = rewrite::opsetOf(model);
    if (!target.profile || own == 0)
        return {};
    const std::set<std::string_view> operators = standardOperatorsOf(model);
    const auto lackingAt = [&](int32_t opset) { return countLacking(operators, *target.profile, opset); };
    return cheaperOpsets(operators, own, target, own > target.profile->readsUpTo("") ? INT64_MAX : lackingAt(own),
                         lackingAt);
}

std::vector<int32_t> mendingOpsets(const Model& model, const Target& target,
                                   const std::function<int64_t(int32_t)>& countRefused) {
    const int32_t own = rewrite::opsetOf(model);
    if (!target.profile || own == 0)
        return {};
    return cheaperOpsets(standardOperatorsOf(model), own, target, countRefused(own), countRefused);
}

} // namespace opscope
