// The GPU accelerator: float16 weights, shapes that are computed, split values, and the one partition that it takes.
#include "formats/tflite/delegates/operands.h"
#include "formats/tflite/delegates/placement.h"
#include "targets/rules/check.h"
#include "targets/target.h"

#include <algorithm>
#include <set>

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

/// An output of a SPLIT or a SPLIT_V.
struct SplitPart {
    NodeId split = noId;
    int64_t place = 0;
};

SplitPart splitPartOf(const Graph& graph, const Verdicts& verdicts, ValueId id) {
    const NodeId maker = id == noId ? noId : graph.values[id].producer;
    if (maker == noId || !graph.nodes[maker].op.starts_with("SPLIT") || verdicts[maker].blocks())
        return {};
    const std::vector<ValueId>& parts = graph.nodes[maker].outputs;
    return {maker, std::ranges::find(parts, id) - parts.begin()};
}

/// The part in whose kernel the GPU also computes this value and its one reader.
SplitPart fusedPartOf(const SeenGraph& seen, const Verdicts& verdicts, ValueId id) {
    static const std::set<std::string_view> fused = {"ABS", "COS",   "ELU",        "EXP",  "GELU",  "HARD_SWISH",
                                                     "LOG", "NEG",   "LEAKY_RELU", "RELU", "RELU6", "LOGISTIC",
                                                     "SIN", "RSQRT", "SQRT",       "TANH", "SQUARE"};
    for (NodeId later = std::ssize(verdicts);
         id != noId && seen.facts.readers[id].size() == 1 && !seen.facts.isOutput[id];) {
        const NodeId maker = seen.graph.values[id].producer;
        if (maker == noId || maker >= later || !fused.contains(seen.graph.nodes[maker].op))
            return splitPartOf(seen.graph, verdicts, id);
        later = maker;
        id = seen.graph.nodes[maker].input(0);
    }
    return {};
}

/// The GPU fuses arithmetic into the kernel of a split, where it then reads a later part before that is written. It
/// also loses the parts of a split that are only joined again.
void flagRejoinedSplits(const SeenGraph& seen, Verdicts& verdicts) {
    static const std::set<std::string_view> arithmetic = {"ADD", "DIV", "MAXIMUM", "MINIMUM",
                                                          "MUL", "POW", "SUB",     "SQUARED_DIFFERENCE"};
    for (NodeId id = 0; id < std::ssize(verdicts); ++id) {
        const Node& node = seen.graph.nodes[id];
        if (verdicts[id].blocks() || node.inputs.size() < 2)
            continue;
        const auto partAt = [&](size_t input) { return splitPartOf(seen.graph, verdicts, node.inputs[input]); };
        const auto readsLaterPart = [&](size_t input) {
            const SplitPart own = fusedPartOf(seen, verdicts, node.inputs[input]);
            return own.split != noId && own.split == partAt(1 - input).split && own.place < partAt(1 - input).place;
        };
        const NodeId split = partAt(0).split;
        const auto isSolePart = [&](ValueId input) {
            return splitPartOf(seen.graph, verdicts, input).split == split && seen.facts.readers[input].size() == 1;
        };
        const bool isRejoined =
            split != noId && node.op == "CONCATENATION" && std::ranges::all_of(node.inputs, isSolePart);
        // A MUL of two parts in their order is fused behind the second.
        const bool isMisread = arithmetic.contains(node.op) &&
                               ((readsLaterPart(0) && (node.op != "MUL" || split == noId)) || readsLaterPart(1));
        if (!isRejoined && !isMisread)
            continue;
        verdicts[id] = refusal("split-rejoined", Text::tr("It joins two parts of one split, which the GPU mixes up."),
                               Text::tr("Take the parts with SLICE."));
        const auto restoresWhole = [&](ValueId whole) {
            return whole != noId && node.output(0) != noId &&
                   statedDims(seen.graph.values[whole]) == statedDims(seen.graph.values[node.output(0)]);
        };
        if (isRejoined && std::ranges::any_of(seen.graph.nodes[split].inputs, restoresWhole))
            rules::addFailedLoad(verdicts[id]);
        else
            rules::addWrongResult(verdicts[id]);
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
    flagRejoinedSplits(seen, verdicts);
    refuseComputedShapes(seen.graph, verdicts);
    return verdicts;
}

} // namespace opscope::tflite
