// Which groups are identical: they have the same operators, attributes, shapes of weights and edges.
#pragma once

#include "layout/groups.h"

#include <span>

namespace opscope {

/// Sets each group's `repeats` and `place`. `order` lists the nodes with a box so that those of each group lie
/// together, from that group's place in `begins` on.
void findTwins(const Graph& graph, std::span<const NodeId> order, std::span<const int32_t> begins,
               std::vector<Group>& groups);

} // namespace opscope
