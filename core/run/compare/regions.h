// The nodes that lie between each pair of values and the pairs before it, and which of them to name for a fault.
#pragma once

#include "run/compare/node_difference.h"

namespace opscope::compare {

struct Region {
    /// In order. A node that several regions need belongs to the first.
    Both<std::vector<NodeId>> nodes;
    std::vector<PairId> inputs; ///< The pairs that B's nodes read; only the latest few, if there are many.
    bool hasAllInputs = true;
    int32_t depth = 0;
    /// All that B does here, A does too, so it has no error of its own.
    bool isTwin = true;
    /// No pair in it or at its edge was dropped or given gains, so nothing makes up for a changed weight.
    bool isSettled = true;
};

/// By pair; empty for one that was dropped.
std::vector<Region> regionsOf(const Sides& sides, const Pairing& pairing);

/// The difference in the region that is certain, or null.
const NodeDifference* certainDifference(const Region& region, const NodeDifferences& differences);
/// The working nodes that best explain a difference in the pair; noId on a side where no node gives it.
Both<NodeId> suspectsOf(const Sides& sides, const Pairing& pairing, const NodeDifferences& differences,
                        const ValuePair& pair, const Region& region);

} // namespace opscope::compare
