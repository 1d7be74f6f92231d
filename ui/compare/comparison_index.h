// A comparison with what the page needs to look it up by node, all made off the GUI thread.
#pragma once

#include "run/compare/model_comparison.h"

namespace opscope {

/// What the comparison says of one node.
struct NodeStanding {
    enum class Change : uint8_t { None, Differs, Alone };

    int32_t value = noId;  ///< Of the compared values that it helps to compute, the one with the largest own error.
    int32_t worst = noId;  ///< And the one with the largest total error.
    int32_t change = noId; ///< The first that names it.
    Change kind = Change::None;
    bool isAtFault = false;
};

struct ComparisonIndex {
    Both<std::shared_ptr<const Document>> documents;
    std::shared_ptr<const ModelComparison> comparison;
    Both<NodeTable<NodeStanding>> standings;
    /// By node of each main graph: the other model's node that stands for it, or noId.
    Both<std::vector<NodeId>> partners;
    QString dataPath; ///< What the models were run on; empty for generated inputs.

    /// The compared value that is this source value of that side.
    std::optional<size_t> findValue(int side, ValueRef value) const;
    /// "Conv", of B's node if there is one.
    QString operatorOf(const Both<NodeRef>& nodes) const;
    /// Of A's node if there is one, since converters and quantizers make up names.
    QString nameOf(const Both<NodeRef>& nodes) const;
};

ComparisonIndex indexComparison(Both<std::shared_ptr<const Document>> documents,
                                std::shared_ptr<const ModelComparison> comparison);

} // namespace opscope
