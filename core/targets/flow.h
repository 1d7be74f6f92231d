// The graph that a runtime partitions, and the turns in which the host and the target run it.
#pragma once

#include "base/id_lists.h"
#include "ir/ids.h"

namespace opscope {

constexpr int32_t noPartition = -1;

/// Where a step runs, from most to least telling.
enum class Side : uint8_t {
    Host,
    Target,
    Later, ///< On the target, which is offered it only after the other partitions have been made.
    Free,  ///< It costs nothing, and goes with a neighbour.
};

/// The main graph as a runtime's passes leave it. A step is one of its nodes, or a quantized unit.
struct Flow {
    IdLists producers;          ///< By step; they come before it.
    std::vector<Side> sides;    ///< By step.
    std::vector<NodeId> nodes;  ///< By step: the working node that answers for it, if any.
    std::vector<int32_t> steps; ///< By working node: the step that does its work, if any.
};

/// The host and the target take turns, and each step runs in the first turn in which its inputs are ready. The
/// target's turns are the partitions. By step; noPartition for those that are not on the target's side.
std::vector<int32_t> turnsOf(const IdLists& producers, const std::vector<Side>& sides);

/// None is left out: a step has to wait for a turn only because another ran in the turn before.
int32_t countTurns(const std::vector<int32_t>& turns);

} // namespace opscope
