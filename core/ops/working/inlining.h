// What inlining calls and branches needs besides copying nodes.
#pragma once

#include "ops/document.h"

#include <unordered_set>

namespace opscope::working {

/// Throws Error if a function that the main graph needs calls itself, or if inlining would pass a limit.
void checkExpansion(const Model& model);
/// Throws Error if calls and subgraphs lie this deep inside one another.
void checkNesting(int depth);
/// Throws Error if inlining adds this many nodes.
void checkInlinedCount(int64_t nodes);

/// The shape in which a Loop's body gets its trip number or its condition: a scalar, unless it asks for a vector.
Dims loopControlDims(const Value& input);

/// Gives inlined values names that nothing else in the model has.
class FreshNames {
public:
    explicit FreshNames(const Model& model) : m_model(model) {}

    std::string make(const std::string& wanted);

private:
    const Model& m_model;
    std::unordered_set<std::string> m_taken; ///< Filled when first needed, as most models inline nothing.
    int64_t m_clashes = 0;
};

/// Drops the nodes that inlining has left without a reader, with their faults, and empties their subgraphs. Values
/// stay, so that what was inferred can still be shown.
void dropUnreadNodes(Model& working, std::vector<NodeFault>& faults);

} // namespace opscope::working
