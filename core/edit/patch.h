// The nodes that take the place of one node, and putting many such replacements into a model at once.
#pragma once

#include "edit/draft.h"

namespace opscope::rewrite {

struct Patch {
    NodeRef at;
    /// Producers first. One with an origin is a changed copy of a node of the model, and keeps that one's name.
    std::vector<Node> nodes;
    std::vector<Value> values;      ///< What the ids in `nodes` index.
    std::vector<ValueId> standsFor; ///< By value: the one of the model's graph that it is, or noId for a new one.
    Change change;
};

struct Patched {
    Model model;
    /// By patch: its nodes in `model`.
    std::vector<std::vector<NodeRef>> placed;
};

/// At most one patch for each node. Nodes and weights that only the replaced nodes read go with them.
Patched applyPatches(const Draft& draft, const std::vector<Patch>& patches);

} // namespace opscope::rewrite
