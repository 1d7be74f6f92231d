#include "quantize/calibration/value_limits.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "quantize/operators.h"
#include "run/compare/sloped_part.h"

#include <algorithm>

namespace opscope::quantize {
namespace {

Range usefulTo(const Graph& graph, const Node& node, size_t place, const std::vector<ValueLimits>& limits) {
    if (passesClamps(graph, node, place))
        return limits[node.output(0)].useful;
    const auto [lowest, highest] = slopedPart(graph, node, place);
    return {lowest, highest};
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
