// What differs, as written, between two nodes that stand in the same place.
#pragma once

#include "run/compare/pairing.h"

namespace opscope::compare {

struct NodeDifference {
    std::vector<ModelChange> changes;
    /// One weight, scale or float attribute differs by more than rounding, or the operands are swapped, and nothing
    /// else in the node makes up for it. So the two differ, even if no input that was tried shows it.
    bool isCertain = false;
    /// The nodes that hold what differs: these two, or two that were folded into a constant that they read.
    Both<NodeId> holders = {noId, noId};
    /// The folded nodes between the two and what differs.
    std::vector<Both<NodeId>> folded;
};

/// By node of B, for each that has a counterpart and is no twin. Reads the weights whose fingerprints differ.
using NodeDifferences = std::map<NodeId, NodeDifference>;

NodeDifferences nodeDifferences(const Sides& sides, Pairing& pairing, const Progress& progress);

} // namespace opscope::compare
