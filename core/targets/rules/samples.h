// The value of a term on a node.
#pragma once

#include "targets/rules/node_facts.h"

namespace opscope::rules {

/// A term, as one part of the node has it. One that could not be read is the innermost term that failed.
struct Sample {
    const Term* term = nullptr;
    const Operand* operand = nullptr; ///< That in the term which `part` stands for; null if it sums up all its parts.
    Part part;
    Reading reading;

    bool isKnown() const { return reading.state == Reading::State::Known; }
};

/// One for each part that the node has; none if it lacks what the term speaks of.
std::vector<Sample> samplesOf(const Term& term, const NodeFacts& node);

/// NaN for a text, and for a size that is no number.
double numberOf(const Scalar& scalar);

} // namespace opscope::rules
