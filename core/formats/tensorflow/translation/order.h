// The order in which to translate a TensorFlow graph, whose nodes may be unsorted and whose loops are cycles.
#pragma once

#include "ir/model.h"

namespace opscope::tf {

/// Whether the node is that operator of TensorFlow 1's control flow, or its form for references.
bool isFlow(const Node& node, std::string_view op);

struct Schedule {
    /// Those that the outputs need, through data or control edges. Each comes after all that it reads.
    std::vector<NodeId> nodes;
    /// What each node reads. A Merge does not read what the loop's next round brings; the loop's exits do instead, so
    /// that there is no cycle and the loop's body is still needed.
    std::vector<std::vector<ValueId>> reads;
};

/// Nothing before `given` is needed. Throws Error for a cycle that is not a loop.
Schedule scheduleOf(const Graph& graph, const std::vector<ValueId>& outputs, const std::vector<ValueId>& given);

} // namespace opscope::tf
