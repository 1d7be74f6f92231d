// The scope that each node's name or metadata puts it in, before any thought of how the scopes can be drawn.
#pragma once

#include "layout/groups.h"

#include <list>

namespace opscope {

using ScopeId = int32_t; ///< In ScopedNodes::scopes.

constexpr ScopeId rootScope = 0;

struct Scope {
    std::string_view name; ///< Points into the graph, or into ScopedNodes::madeNames.
    ScopeId parent = noId;
    int32_t depth = 0;
    Group::Kind kind = Group::Kind::Scope;
};

/// The nodes that have a box, producers first. The other members are indexed like `nodes` and hold such indices.
struct ScopedNodes {
    std::vector<NodeId> nodes;
    /// Each edge leads to a later node; those that close a cycle are left out.
    std::vector<std::vector<int32_t>> readers;
    std::vector<ScopeId> scopeOf;
    std::vector<Scope> scopes;
    std::list<std::string> madeNames;
};

/// A node that an optimizer made has no scope of its own, and gets that of its weight or of its neighbours.
ScopedNodes findScopes(const Graph& graph, const std::vector<bool>& hasBox, const std::vector<ChosenGroup>& chosen,
                       const Progress& progress);

} // namespace opscope
