// The scope that each node's name or metadata puts it in, before any thought of how the scopes can be drawn.
#pragma once

#include "base/progress.h"
#include "ir/model.h"

namespace opscope {

using ScopeId = int32_t; ///< In ScopedNodes::scopes.

constexpr ScopeId rootScope = 0;

struct Scope {
    std::string_view name; ///< Points into the graph.
    ScopeId parent = noId;
    int32_t depth = 0;
};

/// The nodes that have a box, producers first. The other members are indexed like `nodes` and hold such indices.
struct ScopedNodes {
    std::vector<NodeId> nodes;
    /// Each edge leads to a later node; those that close a cycle are left out.
    std::vector<std::vector<int32_t>> readers;
    std::vector<ScopeId> scopeOf;
    std::vector<Scope> scopes;
};

/// A node that an optimizer made has no scope of its own, and gets that of its weight or of its neighbours.
ScopedNodes findScopes(const Graph& graph, const std::vector<bool>& hasBox, const Progress& progress);

} // namespace opscope
