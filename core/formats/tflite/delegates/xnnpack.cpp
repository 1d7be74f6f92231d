// XNNPACK's delegate: the weights that it unpacks once, and resource variables.
#include "formats/tflite/delegates/placement.h"

#include <algorithm>
#include <ranges>

namespace opscope::tflite {
namespace {

bool unpacksWeights(const SeenGraph& seen, const Node& node) {
    if (node.input(0) == noId || node.output(0) == noId || !seen.facts.isConstant[node.input(0)])
        return false;
    const Value& packed = seen.graph.values[node.input(0)];
    if (isBuiltin(node, "DENSIFY"))
        return true;
    return isBuiltin(node, "DEQUANTIZE") && !packed.isSparse &&
           (packed.type.element == ElementType::Float16 || packed.type.element == ElementType::Int8);
}

/// It takes a handle for the sake of any read or write that it takes, and these must agree on what the variable holds.
void placeVariable(const SeenGraph& seen, ValueId handle, Verdicts& verdicts) {
    const Graph& graph = seen.graph;
    const NodeId maker = graph.values[handle].producer;
    const bool isOwn = maker != noId && isBuiltin(graph.nodes[maker], "VAR_HANDLE");
    const ValueType* held = nullptr;
    for (const NodeId id : seen.facts.readers[handle]) {
        const Node& node = graph.nodes[id];
        const ValueId data = isBuiltin(node, "READ_VARIABLE") ? node.output(0) : node.input(1);
        if (verdicts[id].blocks() || data == noId)
            continue;
        const ValueType& type = graph.values[data].type;
        if (isOwn && (!held || (held->element == type.element && held->shape == type.shape)))
            held = &type;
        else
            verdicts[id] = refusal("variable-not-fixed",
                                   Text::tr("XNNPACK takes a variable only if its handle is made in the same subgraph, "
                                            "and it always holds the same type and shape."));
    }
    if (isOwn && !held)
        verdicts[maker] = refusal("readers-not-taken", Text::tr("XNNPACK takes no node that uses this variable."),
                                  Text::tr("Mend those nodes first."));
}

} // namespace

Verdicts placeOnXnnpack(SeenGraph seen, const Progress& progress) {
    const Graph& graph = seen.graph;
    std::vector<NodeId> unpacking;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        if (unpacksWeights(seen, graph.nodes[id])) {
            seen.facts.isConstant[graph.nodes[id].output(0)] = true;
            unpacking.push_back(id);
        }
    }
    Verdicts verdicts = seen.check(Delegate::Xnnpack, progress);
    for (const NodeId id : unpacking | std::views::reverse) {
        const auto readers = seen.facts.readers[graph.nodes[id].output(0)];
        verdicts[id] = std::ranges::all_of(readers, [&](NodeId reader) { return isClaimed(verdicts[reader]); })
                           ? Verdict{.disposition = Disposition::Folded}
                           : refusal("readers-not-taken", Text::tr("A node that XNNPACK leaves reads these weights."),
                                     Text::tr("Mend that node first."));
    }
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        if (graph.values[id].type.other)
            placeVariable(seen, id, verdicts);
    }
    return verdicts;
}

} // namespace opscope::tflite
