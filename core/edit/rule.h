// The named rules. None knows a target, and each leaves the model computing the same.
#pragma once

#include "edit/rewrite_context.h"

namespace opscope::rewrite {

/// Builds one replacement for `node` at the site. Returns false, or throws Error, if it does not fit the node.
using Replacement = std::function<bool(RewriteContext& context, const Node& node)>;

struct RewriteRule {
    enum class Use {
        Always,    ///< It makes any model simpler.
        WhereHelps ///< It trades an operator for others, which is a gain only for a target that lacks the first.
    };

    const char* id;
    const char* summary; ///< To be translated.
    Use use = Use::WhereHelps;

    /// A rule either edits the model as a whole, and gives nothing if there is nothing to do,
    std::optional<Rewrite> (*editModel)(const Draft&) = nullptr;
    /// or replaces nodes of these operators (of any, if there is none) in one of these forms, best first.
    std::vector<std::string_view> operators;
    std::vector<Replacement> forms;
};

using Rules = std::vector<RewriteRule>;

/// In the order in which they are tried.
const Rules& allRules();

/// Nothing unless the form fits the node.
std::optional<Patch> proposePatch(const Draft& draft, const RewriteRule& rule, const Replacement& form, NodeRef at,
                                  QString* whyInexact = nullptr);
/// A patch for each of `nodes` that the form fits. Throws Cancelled.
std::vector<Patch> proposePatches(const Draft& draft, const RewriteRule& rule, const Replacement& form,
                                  const std::vector<NodeRef>& nodes, const Progress& progress = {});
/// If a form of the rule fits the node but would not compute the same: the reason, for a person.
std::optional<Change> findInexact(const Draft& draft, const RewriteRule& rule, NodeRef at);
/// Applies the rule wherever it fits, in its first form that does. Nothing if that is nowhere.
std::optional<Rewrite> applyRule(const Draft& draft, const RewriteRule& rule, const Progress& progress = {});

#define OPSCOPE_RULES(function) Rules function();
#include "edit/rules.inc"
#undef OPSCOPE_RULES

} // namespace opscope::rewrite
