// Which values an integer input may take, as far as the nodes that read it say.
#pragma once

#include "ops/node_view.h"

namespace opscope {

struct IntegerUse {
    /// It picks from this many items, as a token does from a vocabulary.
    std::optional<int64_t> itemCount;
    /// For a single number that is compared with a constant, such as a sample rate: one for each outcome.
    std::vector<int64_t> choices;
};

/// How many items the node picks from by the indices in `value`. Below 1 if it does not, or the count is not known.
int64_t itemsPicked(const NodeView& view, ValueId value);
/// Empty for an input of floats. `readers` are the working graph's, as `readersOf` gives them.
IntegerUse integerUseOf(const Graph& graph, const std::vector<std::vector<NodeId>>& readers, ValueId input);

} // namespace opscope
