// What lies before and after a value in one model, looking through the nodes that converters add and fold away.
#pragma once

#include "run/compare/compared_side.h"

namespace opscope::compare {

class Surroundings {
public:
    explicit Surroundings(const ComparedSide& side);

    /// The value that it is a rearranged or rounded form of, or itself.
    ValueId rootOf(ValueId id) const { return m_roots[id]; }
    /// The same, and also past the nodes that a converter folds into their neighbours.
    ValueId deepRootOf(ValueId id) const { return m_deepRoots[id]; }
    /// Stands for the set of the kinds of nodes that use it.
    uint64_t outlookOf(ValueId id) const { return id == noId ? 0 : m_outlooks[id]; }

    /// The value, and those after it that a converter may fuse into its producer.
    std::vector<ValueId> chainFrom(ValueId id) const;
    /// A bounded number of the nodes that follow these values, the nearest first. Of the many readers of one value,
    /// those that are marked come last. Without values, the nodes that read nothing computed.
    std::vector<NodeId> nodesAfter(const std::vector<ValueId>& values, const std::vector<bool>& isMarked);

private:
    const ComparedSide& m_side;
    std::vector<ValueId> m_roots;
    std::vector<ValueId> m_deepRoots;
    std::vector<uint64_t> m_outlooks;
    std::vector<NodeId> m_sources;
    std::vector<size_t> m_markedReaders; ///< By value: how many of its first readers are known to be marked.
    std::vector<int32_t> m_visits;       ///< By node: the last search that found it.
    int32_t m_search = 0;
};

} // namespace opscope::compare
