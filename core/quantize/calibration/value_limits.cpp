#include "quantize/calibration/value_limits.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "quantize/operators.h"

#include <algorithm>

namespace opscope::quantize {
namespace {

/// Beyond these the smooth functions are within 1e-4 of their limits.
constexpr float sigmoidReach = 10;
constexpr float tanhReach = 5;
constexpr float erfReach = 3;
constexpr float geluReach = 4.5F;
constexpr float swishReach = 12;

/// Where the function of a node is not flat.
Range slopedPart(const Graph& graph, const Node& node) {
    if (const std::optional<Range> clamp = clampOf(graph, node); clamp && clamp->lowest <= clamp->highest)
        return *clamp;
    if (const float alpha = node.is("HardSigmoid") ? node.floatOr("alpha", 0.2F) : 0; alpha > 0)
        return {-node.floatOr("beta", 0.5F) / alpha, (1 - node.floatOr("beta", 0.5F)) / alpha};
    if (node.is("HardSwish"))
        return {-3, HUGE_VALF};
    if (node.is("Gelu"))
        return {-geluReach, HUGE_VALF};
    const float reach = node.is("Sigmoid") ? sigmoidReach
                        : node.is("Tanh")  ? tanhReach
                        : node.is("Erf")   ? erfReach
                                           : HUGE_VALF;
    return {-reach, reach};
}

/// For a value times a gate of itself, as in a spelt-out swish.
Range slopedPartOfGated(const Graph& graph, ValueId value, ValueId gate) {
    const NodeId producer = graph.values[gate].producer;
    if (producer == noId || graph.nodes[producer].input(0) != value)
        return wholeLine;
    const Node& node = graph.nodes[producer];
    return {node.is("Sigmoid")       ? -swishReach
            : node.is("HardSigmoid") ? slopedPart(graph, node).lowest
                                     : -HUGE_VALF,
            HUGE_VALF};
}

Range usefulTo(const Graph& graph, const Node& node, size_t place, const std::vector<ValueLimits>& limits) {
    if (passesClamps(graph, node, place))
        return limits[node.output(0)].useful;
    if (node.is("Mul") && node.inputs.size() == 2)
        return slopedPartOfGated(graph, node.input(place), node.input(1 - place));
    return place == 0 ? slopedPart(graph, node) : wholeLine;
}

bool normalizesLastAxes(const Graph& graph, const Node& node) {
    if (!node.is("Softmax"))
        return false;
    const auto& shape = graph.values[node.input(0)].type.shape;
    const int64_t axis = node.intOr("axis", -1);
    return node.opset < 13 || axis == -1 || (shape && axis == std::ssize(*shape) - 1);
}

} // namespace

Range confined(Range range, Range limits) {
    const auto confine = [=](float end) { return std::min(std::max(end, limits.lowest), limits.highest); };
    return {confine(range.lowest), confine(range.highest)};
}

bool passesClamps(const Graph& graph, const Node& node, size_t place) {
    if (node.is("Where"))
        return place > 0;
    return node.is("Concat") ||
           (place == 0 && node.outputs.size() == 1 && !node.is("Resize") && roleOf(graph, node) == Role::Moves);
}

std::vector<ValueLimits> limitsOf(const Graph& graph, const Plan& plan) {
    const std::vector<Range> bounds = boundsOf(graph);
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    std::vector<ValueLimits> limits(graph.values.size());
    for (size_t id = 0; id < limits.size(); ++id)
        limits[id] = {.possible = bounds[id], .useful = readers[id].empty() ? wholeLine : Range(), .isAnswer = true};
    for (const ValueId input : graph.inputs)
        limits[input].isFed = true;
    for (const ValueId output : graph.outputs)
        limits[output].useful = wholeLine;

    for (size_t id = graph.nodes.size(); id-- > 0;) {
        const Node& node = graph.nodes[id];
        const auto meetsLayer = [&](ValueId output) { return output != noId && !limits[output].isAnswer; };
        if (plan.nodes[id].layer != noId || std::ranges::any_of(node.outputs, meetsLayer))
            forEachRead(node, [&](ValueId input) { limits[input].isAnswer = false; });
        for (size_t place = 0; place < node.inputs.size(); ++place) {
            if (const ValueId input = node.input(place); input != noId)
                limits[input].useful = hull(limits[input].useful, usefulTo(graph, node, place, limits));
        }
        for (const ValueId captured : node.captures)
            limits[captured].useful = wholeLine;
        if (normalizesLastAxes(graph, node) && readers[node.input(0)].size() == 1)
            limits[node.input(0)].softmax = static_cast<NodeId>(id);
    }
    for (const ValueId output : graph.outputs) {
        limits[output].isAnswer = true;
        limits[output].softmax = noId;
    }
    return limits;
}

} // namespace opscope::quantize
