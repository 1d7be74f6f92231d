// Which stored tensors are a model's parameters, and how many each stands for.
#pragma once

#include "ops/costs/channel_padding.h"

#include <unordered_map>
#include <unordered_set>

namespace opscope {

/// Whether the file holds the value's data, as an initializer or a Constant, in this graph or one around it.
bool isStored(const Model& working, const Graph& graph, const Value& value);

/// Counts each stored tensor once. Shapes, indices, masks, scales and zero points are not weights.
class ParameterCounter {
public:
    /// `hasFault` is by working node.
    ParameterCounter(const Model& working, const NodeTable<char>& hasFault, const std::map<NodeRef, UsedPart>& padded);

    /// Those that no node before this one has read.
    int64_t newIn(const Graph& graph, const Node& node);

private:
    void noteRoles(const Graph& graph, const Node& node);

    const Model& m_working;
    /// By identity, where that is not the count of its elements. A reshaped tensor keeps its identity.
    std::unordered_map<const void*, int64_t> m_counts;
    std::unordered_set<const void*> m_seen;
};

} // namespace opscope
