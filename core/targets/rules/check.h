// Evaluating a rule on a node.
#pragma once

#include "ir/verdict.h"
#include "targets/rules/node_facts.h"

namespace opscope::rules {

/// Unsupported if the node breaks the rule; Partial if that cannot be decided, or Unknown if it is for want of a
/// rank. `target` is the name that the reason uses.
Verdict checkRule(const Constraint& rule, const NodeFacts& node, const QString& target);

/// Whether the node surely meets the conditions.
bool holds(const Formula& conditions, const NodeFacts& node);

/// Whether the runtime does not fall back for such a node, but fails to load the model.
bool failsLoad(const Verdict& verdict);

/// Whether the runtime runs such a node, and gives wrong results without a word.
bool miscomputes(const Verdict& verdict);

// These make the two above hold, and say so in the reason.
void addFailedLoad(Verdict& verdict);
void addWrongResult(Verdict& verdict);

/// Adds `other` to `verdict`: the worse one wins, and equally bad ones join their words.
void addVerdict(Verdict& verdict, const Verdict& other);

} // namespace opscope::rules
