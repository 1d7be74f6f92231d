// The collapsible groups of a graph: from the scopes in its nodes' names, from its structure, and a person's own.
#pragma once

#include "base/progress.h"
#include "ir/model.h"

namespace opscope {

using GroupId = int32_t; ///< In Groups::groups.

struct Group {
    enum class Kind : uint8_t { Scope, Range, Block, Chosen };

    /// Below its parent: "attention", "encoder/layer.0" where levels were merged, "layer.0 … layer.49" for a range.
    std::string name;
    GroupId parent = noId; ///< noId at the top level.
    int32_t nodeCount = 0; ///< The nodes with a box that it holds, at any depth.
    Kind kind = Kind::Scope;
    /// How many groups of the graph are identical to it, itself included; 1 within a group that has twins itself.
    /// For a range, how many identical groups it is made of.
    int32_t repeats = 1;
    int32_t place = 0; ///< How many of those come before it.
};

/// Nodes that a person has put together.
struct ChosenGroup {
    std::string name;
    std::vector<NodeId> nodes;

    bool operator==(const ChosenGroup&) const = default;
};

/// "layer." for "layer.12".
inline std::string_view stemOf(std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

/// Every group directly holds at least two nodes or groups. No choice of collapsed groups shows a cycle in an acyclic
/// graph: a scope that would is split into several groups. Long runs of sibling groups are bundled into ranges.
struct Groups {
    /// In preorder: a group is followed at once by all that it holds.
    std::vector<Group> groups;
    /// For each node its innermost group; noId at the top level and for a node without a box.
    std::vector<GroupId> groupOf;
};

/// Scopes come from the `namespace` metadata that PyTorch's exporter writes, else from `/`-separated names, else
/// from the blocks that repeat. Each of `chosen` in turn becomes a scope within the innermost one around its nodes.
/// `hasBox` says for each node whether it is drawn; the others, and their edges, are left out.
Groups findGroups(const Graph& graph, const std::vector<bool>& hasBox, const Progress& progress = {},
                  const std::vector<ChosenGroup>& chosen = {});

/// For each group, whether it is expanded when the graph is first shown: all are in a small graph, and in a large one
/// as many of the outer levels as leave a readable number of boxes. A small group opens with all that is in it, and
/// a chosen one starts collapsed.
std::vector<bool> expandedAtFirst(const Groups& groups);

} // namespace opscope
