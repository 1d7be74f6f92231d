// The repeated blocks of a graph whose names say nothing of them, found from its structure.
#pragma once

#include "layout/scopes.h"

namespace opscope {

struct Blocks {
    /// The nodes, producers first, so that each block's lie together.
    std::vector<NodeId> order;
    /// From the place in `order` at which each block begins to that after its end.
    std::map<int32_t, int32_t> stretches;
};

Blocks findBlocks(const Graph& graph, const ScopedNodes& scoped, const Progress& progress);

} // namespace opscope
