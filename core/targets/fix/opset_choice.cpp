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

} // namespace

std::vector<int32_t> betterOpsets(const Model& model, const Target& target) {
    const int32_t own = rewrite::opsetOf(model);
    if (!target.profile || own == 0)
        return {};
    const Profile& profile = *target.profile;
    std::set<std::string_view> operators;
    for (const NodeRef at : rewrite::nodesInUse(model)) {
        if (const Node& node = model.node(at); node.is(node.op) && !node.is("Constant"))
            operators.insert(node.op);
    }
    const int64_t lackingNow = own > profile.readsUpTo("") ? INT64_MAX : countLacking(operators, profile, own);
    const int64_t newest = std::min(newestOpsets().at(""), target.newestOpset == 0 ? INT64_MAX : target.newestOpset);

    std::vector<int32_t> opsets;
    std::map<int32_t, std::pair<int64_t, int32_t>> ranks;
    for (int32_t opset = rewrite::oldestReachableOpset; opset <= newest; ++opset) {
        ranks[opset] = {countLacking(operators, profile, opset), std::abs(opset - own)};
        if (ranks[opset].first < lackingNow)
            opsets.push_back(opset);
    }
    std::ranges::stable_sort(opsets, {}, [&](int32_t opset) { return ranks[opset]; });
    return opsets;
}

} // namespace opscope
