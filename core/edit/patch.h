// The nodes that take the place of one node, and putting many such replacements into a model at once.
#pragma once

#include "edit/draft.h"

#include <functional>

namespace opscope::rewrite {

struct Patch {
    NodeRef at;
    /// Producers first. One with an origin is a changed copy of a node of the model, and keeps that one's name.
    std::vector<Node> nodes;
    /// What the ids in `nodes` index. One that the model has already names that as its `source`.
    std::vector<Value> values;
    Change change;
    /// Other nodes of its graph whose work it does too. They stay as long as anything reads them.
    std::vector<NodeId> covered;
    /// Those of them, after `at`, whose results it gives itself. They go.
    std::vector<NodeId> absorbed;
};

struct Patched {
    Rewrite rewrite; ///< With one change for each patch.
    /// By patch: its nodes in the rewritten model.
    std::vector<std::vector<NodeRef>> placed;
};

/// The patch's nodes with the ids of `graph`, which gains the new values under names that begin with `stem`. `idOf`
/// gives the id there of a value of the draft.
std::vector<Node> splice(const Patch& patch, const std::string& stem, Graph& graph, NamePool& names,
                         const std::function<ValueId(ValueId)>& idOf = std::identity());

/// At most one patch for each node. Nodes and weights that only the replaced nodes read go with them.
Patched applyPatches(const Draft& draft, const std::vector<Patch>& patches);

} // namespace opscope::rewrite
