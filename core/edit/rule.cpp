#include "edit/rule.h"

#include "ops/contrib/contrib_rules.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::rewrite {

bool RewriteRule::names(const Node& node) const {
    return standardizes ? std::ranges::count(operators, contrib::keyOf(node)) > 0 && findSchema(node)
                        : isOneOf(node, operators);
}

std::optional<Patch> proposePatch(const Draft& draft, const RewriteRule& rule, const Replacement& form, NodeRef at,
                                  QString* whyNot, int32_t opset) {
    const Node& node = draft.model().node(at);
    if (rule.operators.empty() ? !node.is(node.op) : !rule.names(node))
        return std::nullopt;
    const auto isFollowed = [&](ValueId input) {
        const NodeId producer = input == noId ? noId : draft.model().value({at.graph, input}).producer;
        return producer != noId && isOneOf(draft.model().node({at.graph, producer}), rule.follows);
    };
    if (!rule.follows.empty() && std::ranges::none_of(node.inputs, isFollowed))
        return std::nullopt;
    // Forms rely on what inference has checked: counts, ranks and the ranges of settings.
    if (!draft.isSound(at))
        return std::nullopt;
    if (opset == 0)
        opset = node.domain.empty() ? node.opset : draft.opset();
    try {
        RewriteContext context(draft, at, opset);
        if (!form(context, context.node()))
            return std::nullopt;
        Patch patch = context.takePatch();
        patch.change.rule = rule.id;
        return patch;
    } catch (const Error& error) {
        if (whyNot && (dynamic_cast<const Decline*>(&error) || dynamic_cast<const ComputedInput*>(&error)))
            *whyNot = verdictOf(error).text();
        return std::nullopt; // The node stays, and with it the target's reason against it.
    }
}

const Rules& allRules() {
    static const Rules rules = [] {
        Rules all;
#define OPSCOPE_RULES(function) std::ranges::move(function(), std::back_inserter(all));
#include "edit/rules.inc"
#undef OPSCOPE_RULES
        return all;
    }();
    return rules;
}

const RewriteRule* standardizingRuleFor(const Node& node) {
    // By the name alone first, since this is asked of every node of every model that is converted.
    static const auto rulesByName = [] {
        std::unordered_map<std::string_view, const RewriteRule*> all;
        for (const RewriteRule& rule : allRules()) {
            for (const std::string_view key : rule.standardizes ? rule.operators : std::vector<std::string_view>())
                all.emplace(key.substr(key.find('.') + 1), &rule);
        }
        return all;
    }();
    const auto found = rulesByName.find(node.op);
    return found != rulesByName.end() && found->second->names(node) ? found->second : nullptr;
}

std::vector<Patch> proposePatches(const Draft& draft, const RewriteRule& rule, const Replacement& form,
                                  const std::vector<NodeRef>& nodes, int32_t opset) {
    std::vector<Patch> patches;
    std::set<NodeRef> reached; // By the patches that have moved on from their node.
    for (const NodeRef at : nodes) {
        draft.progress().throwIfCancelled();
        std::optional<Patch> patch = proposePatch(draft, rule, form, at, nullptr, opset);
        if (patch && (patch->at == at ? !reached.contains(at) : reached.insert(patch->at).second))
            patches.push_back(std::move(*patch));
    }
    return patches;
}

std::optional<Rewrite> applyRule(const Draft& draft, const RewriteRule& rule) {
    if (rule.editModel) {
        std::optional<Rewrite> rewrite = rule.editModel(draft);
        for (Change& change : rewrite ? std::span(rewrite->changes) : std::span<Change>())
            change.rule = rule.id;
        return rewrite;
    }
    for (const Replacement& form : rule.forms) {
        const std::vector<Patch> patches = proposePatches(draft, rule, form, draft.nodes());
        if (!patches.empty())
            return applyPatches(draft, patches).rewrite;
    }
    return std::nullopt;
}

} // namespace opscope::rewrite
