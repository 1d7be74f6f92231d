// Whether tests hold on a node, and the facts that decide it.
#pragma once

#include "targets/rules/node_facts.h"
#include "targets/rules/relations.h"

namespace opscope::rules {

struct Outcome {
    Truth truth = Truth::Holds;
    const Test* test = nullptr; ///< The first of those that decide.
    QStringList facts;          ///< About the node: "`mode` is `cubic`". Only where it fails or is undecided.
    QStringList values;         ///< The parts that the facts are about, and the words that they hold: "mode", "cubic".
};

/// A test of something that the node does not have gives `ofAbsent`: it breaks no rule and meets no condition.
Outcome outcomeOf(const Formula& formula, const NodeFacts& node, Truth ofAbsent);
/// The same without words, which is faster.
Truth truthOf(const Formula& formula, const NodeFacts& node, Truth ofAbsent);

} // namespace opscope::rules
