// The values that dozens of nodes read from far away, such as a mask. Such a read is a row in its node, not a wire.
#pragma once

#include "ir/model.h"

namespace opscope {

class FarReads {
public:
    FarReads() = default;
    /// `isRow` is by value, and marks those that have no wires anyway.
    FarReads(const Graph& graph, const std::vector<bool>& isRow);

    /// The first readers of a value are never far, so it keeps a wire.
    bool isFar(ValueId value, NodeId reader) const {
        return m_counts[value] > 0 && m_heights[reader] < m_lowestWired[value];
    }
    /// How many nodes read it from afar; 0 for most values.
    int32_t count(ValueId value) const { return m_counts[value]; }

private:
    std::vector<int32_t> m_heights;     ///< By node: the steps of the longest path from it to an end of the graph.
    std::vector<int32_t> m_lowestWired; ///< By value: the least height of a reader that is near its first.
    std::vector<int32_t> m_counts;
};

} // namespace opscope
