// The named rules. None knows a target, and each leaves the model computing the same.
#pragma once

#include "edit/rewrite_context.h"

namespace opscope::rewrite {

/// Builds one replacement for `node` at the site. Returns false, or throws Error, if it does not fit the node,
/// and throws Decline to say why.
using Replacement = std::function<bool(RewriteContext& context, const Node& node)>;

struct RewriteRule {
    const char* id;
    const char* summary; ///< To be translated.

    /// A rule either edits the model as a whole, and gives nothing if there is nothing to do,
    std::optional<Rewrite> (*editModel)(const Draft&) = nullptr;
    /// or replaces nodes of these operators (of any, if there is none) in one of these forms, best first.
    std::vector<std::string_view> operators;
    std::vector<Replacement> forms;
    /// Whether it trades an operator for others, which is a gain only for a target that lacks the first. Else it makes
    /// any model simpler.
    bool needsTarget = !editModel;
    /// Whether it states a fused or quantized operator by plain standard ones. Then `operators` has the keys of
    /// contrib::keyOf, exporters apply it, and other rules may go on with what it leaves.
    bool standardizes = false;
    /// Whether a target may refuse what it leaves, as long as other rules mend that. None may give its operators back.
    bool leansOnOthers = false;
    /// For a rule that rewrites a pattern around a node of `operators`: the operators of the pattern's nodes. A target
    /// that flags any of these nodes calls for it.
    std::vector<std::string_view> parts;
    /// If there are any, the rule is tried only on the nodes that read one of these operators, which saves time.
    std::vector<std::string_view> follows;
    /// Whether its patches help only together, so that they are judged together.
    bool isAllOrNone = false;
    /// Whether it makes a model shorter in a way that a target may refuse, and so is left out for any target.
    bool excludesTarget = false;

    /// Whether the node is one of its `operators`.
    bool names(const Node& node) const;
};

/// The rule that frees the nodes between two quantized operators of their steps.
constexpr const char* movedStepsRuleId = "quantized-moves";
/// The rule that merges the Reshapes which other rules put around nodes.
constexpr const char* mergedMovesRuleId = "merge-moves";

using Rules = std::vector<RewriteRule>;

/// In the order in which they are tried.
const Rules& allRules();
/// Null if there is none.
const RewriteRule* standardizingRuleFor(const Node& node);

/// Nothing unless the form fits the node. If it declines, `whyNot` gets the reason and the remedy. The new nodes
/// are of `opset`, or else of the node's or the model's.
std::optional<Patch> proposePatch(const Draft& draft, const RewriteRule& rule, const Replacement& form, NodeRef at,
                                  QString* whyNot = nullptr, int32_t opset = 0);
/// A patch for each of `nodes` that the form fits, but one at most for each place. Throws Cancelled.
std::vector<Patch> proposePatches(const Draft& draft, const RewriteRule& rule, const Replacement& form,
                                  const std::vector<NodeRef>& nodes, int32_t opset = 0);
/// Applies the rule wherever it fits, in its first form that does. Nothing if that is nowhere.
std::optional<Rewrite> applyRule(const Draft& draft, const RewriteRule& rule);

#define OPSCOPE_RULES(function) Rules function();
#include "edit/rules.inc"
#undef OPSCOPE_RULES

} // namespace opscope::rewrite
