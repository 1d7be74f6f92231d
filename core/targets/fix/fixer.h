// Choosing and applying the rewrites that make a model simpler, and that make a target take more of it.
#pragma once

#include "edit/edit.h"
#include "targets/assessment.h"

namespace opscope {

struct FixedModel {
    rewrite::Edited edited;               ///< What kept the model from the opset is among its changes.
    std::optional<Assessment> assessment; ///< Of its document, if there is a target.
    /// Of the document that was given, if the fixer happened to judge just that.
    std::optional<Assessment> before;
};

/// Applies the rules until none has anything to do, so that fixing the result changes nothing.
/// `target` may be null, `opset` 0 for the model's own or else the target's, and `skipped` holds ids of rules.
/// Throws Error or Cancelled.
FixedModel fixModel(const Document& document, const Target* target, int32_t opset, const QStringList& skipped,
                    const Progress& progress = {});

/// What the rules for a target make of a node.
struct RuleTrial {
    Verdict before;
    bool blocksAfter = false;
    QString whyLeft; ///< If a rule has declined it.
};

/// By node of the main graph, which must be sorted and the only one. Each form has one turn. Throws Error or Cancelled.
std::vector<RuleTrial> tryRules(Model sample, const Target& target, const Progress& progress);

} // namespace opscope
