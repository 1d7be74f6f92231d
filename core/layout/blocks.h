// The repeated blocks of a graph whose names say nothing of them, found from its structure.
#pragma once

#include "layout/scopes.h"

namespace opscope {

/// For each of `scoped.nodes`, the number of its block, or noId. The numbers rise along the flow, from 0.
std::vector<int32_t> findBlocks(const Graph& graph, const ScopedNodes& scoped, const Progress& progress);

} // namespace opscope
