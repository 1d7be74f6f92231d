// The collapsible groups of a graph, from the scopes in its nodes' names.
#pragma once

#include "base/progress.h"
#include "ir/model.h"

namespace opscope {

using GroupId = int32_t; ///< In Groups::groups.

struct Group {
    /// Below its parent: "attention", "encoder/layer.0" where levels were merged, "layer.0 … layer.49" for a range.
    std::string name;
    GroupId parent = noId; ///< noId at the top level.
    int32_t nodeCount = 0; ///< The nodes with a box that it holds, at any depth.
};

/// Every group directly holds at least two nodes or groups. No choice of collapsed groups shows a cycle in an acyclic
/// graph: a scope that would is split into several groups. Long runs of sibling groups are bundled into ranges.
struct Groups {
    /// In preorder: a group is followed at once by all that it holds.
    std::vector<Group> groups;
    /// For each node its innermost group; noId at the top level and for a node without a box.
    std::vector<GroupId> groupOf;
};

/// Scopes come from the `namespace` metadata that PyTorch's exporter writes, else from `/`-separated names.
/// `hasBox` says for each node whether it is drawn; the others, and their edges, are left out.
Groups findGroups(const Graph& graph, const std::vector<bool>& hasBox, const Progress& progress = {});

/// For each group, whether it is expanded when the graph is first shown: all are in a small graph, and in a large one
/// as many of the outer levels as leave a readable number of boxes.
std::vector<bool> expandedAtFirst(const Groups& groups);

} // namespace opscope
