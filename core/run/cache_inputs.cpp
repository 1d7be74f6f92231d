#include "run/cache_inputs.h"

#include "ir/traversal.h"

#include <algorithm>

namespace opscope {

void tieToCaches(const Graph& graph, std::vector<InputSpec>& inputs) {
    const auto attention = std::ranges::find(graph.nodes, "GroupQueryAttention", &Node::op);
    if (attention == graph.nodes.end())
        return;
    const NodeView view{graph, *attention};
    const auto sizeOf = [&](size_t input, size_t axis) {
        return view.shape(input) && view.shape(input)->size() > axis ? SizeExpr((*view.shape(input))[axis])
                                                                     : SizeExpr();
    };
    const SizeExpr total = sizeOf(0, 1) + (view.has(3) ? sizeOf(3, 2) : 0);
    // The place of each sequence's last token, and the length of the longest. Both may be made from a mask.
    const ValueId lastPlaces = attention->input(5);
    const ValueId length = attention->input(6);
    if (total.isUnknown() || lastPlaces == noId || length == noId)
        return;
    const std::vector<bool> counts = nodesFeeding(graph, {lastPlaces});
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    for (size_t i = 0; i < inputs.size(); ++i) {
        const ValueId id = graph.inputs[i];
        const auto isCounted = [&](NodeId reader) { return counts[reader] && !graph.nodes[reader].is("Shape"); };
        InputSpec& input = inputs[i];
        if (id == lastPlaces || id == length) {
            input.filling = id == length ? total : total - 1;
        } else if (input.isGuessed() && input.type.shape && input.type.shape->size() == 2 &&
                   std::ranges::any_of(readers[id], isCounted)) {
            input.filling = 1;
            input.lastSize = total;
        }
    }
}

} // namespace opscope
