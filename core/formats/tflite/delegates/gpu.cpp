// The GPU accelerator: float16 weights, shapes that are computed, and the one partition that it takes.
#include "formats/tflite/delegates/operands.h"
#include "formats/tflite/delegates/placement.h"
#include "targets/rules/check.h"
#include "targets/target.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

/// The GPU reads float16 constants itself, past their DEQUANTIZE. Gives those nodes.
std::vector<NodeId> readHalvesDirectly(SeenGraph& seen) {
    std::vector<NodeId> passed;
    for (NodeId id = 0; id < std::ssize(seen.graph.nodes); ++id) {
        const Node& node = seen.graph.nodes[id];
        if (!isBuiltin(node, "DEQUANTIZE") || node.input(0) == noId || node.output(0) == noId)
            continue;
        const Value& half = seen.graph.values[node.input(0)];
        if (half.constant && half.type.element == ElementType::Float16) {
            seen.facts.isConstant[node.output(0)] = true;
            passed.push_back(id);
        }
    }
    return passed;
}

/// The GPU needs every shape before the first run, also those of the nodes that it leaves.
void refuseComputedShapes(const Graph& graph, Verdicts& verdicts) {
    const auto knows = [&graph](ValueId id) {
        if (id == noId || graph.values[id].constant)
            return true;
        const NodeId producer = graph.values[id].producer;
        return producer != noId && isBuiltin(graph.nodes[producer], "SHAPE");
    };
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        if (node.output(0) == noId)
            continue;
        const ValueType& result = graph.values[node.output(0)].type;
        bool isLate = result.element == ElementType::String ||
                      (isBuiltin(node, "READ_VARIABLE") && result.shape && result.shape->empty());
        for (size_t place = 0; place < node.inputs.size(); ++place)
            isLate = isLate || (decidesShape(node, place) && !knows(node.inputs[place]));
        if (isLate) {
            verdicts[id] =
                refusal("shape-computed", Text::tr("The shape of its result is decided while the model runs."),
                        Text::tr("Convert the model with fixed input shapes."));
            rules::addFailedLoad(verdicts[id]);
        }
    }
}

void keepLargestPartition(const Graph& graph, Verdicts& verdicts) {
    const Partitions partitions = partitionsOf(graph, verdicts);
    const auto largest = std::ranges::max_element(partitions, {}, &std::vector<NodeId>::size);
    const Verdict outside =
        refusal(outsidePartitionCode, Text::tr("The GPU could run it, but takes only the largest partition."),
                Text::tr("Mend the nodes that it refuses, which split the graph."));
    for (auto partition = partitions.begin(); partition != partitions.end(); ++partition) {
        for (const NodeId id : *partition)
            verdicts[id] = partition == largest ? verdicts[id] : outside;
    }
}

} // namespace

Verdicts placeOnGpu(SeenGraph seen, const Progress& progress) {
    const std::vector<NodeId> halves = readHalvesDirectly(seen);
    Verdicts verdicts = seen.check(Delegate::Gpu, progress);
    for (const NodeId id : halves)
        verdicts[id] = {.disposition = Disposition::Folded};
    if (!std::ranges::all_of(verdicts, isClaimed)) {
        const Verdict left = refusal(outsidePartitionCode,
                                     Text::tr("It stays on the CPU unless the GPU takes the whole graph. The GPU reads "
                                              "the float16 weights itself either way."));
        for (const NodeId id : halves)
            verdicts[id] = left;
        keepLargestPartition(seen.graph, verdicts);
    }
    refuseComputedShapes(seen.graph, verdicts);
    return verdicts;
}

} // namespace opscope::tflite
