#include "quantize/calibration/channel_flow.h"

#include "edit/editing.h"
#include "ops/readers/pad.h"
#include "ops/readers/reduce.h"
#include "ops/readers/resize.h"
#include "quantize/calibration/layer_shape.h"
#include "quantize/operators.h"

#include <cmath>

namespace opscope::quantize {
namespace {

using rewrite::isOneOf;

/// Where a reshape puts an axis: the one of its size that has as many elements behind it.
int64_t reshapedAxis(const Shape& before, int64_t axis, const Shape& after) {
    const auto countBehind = [](const Shape& shape, int64_t at) {
        return elementCountOf(Shape(shape.begin() + at + 1, shape.end()));
    };
    const Dim wanted = Dim::of(countBehind(before, axis));
    for (int64_t at = 0; at < std::ssize(after) && !wanted.isUnknown(); ++at) {
        if (after[at] == before[axis] && Dim::of(countBehind(after, at)) == wanted)
            return at;
    }
    return -1;
}

int64_t reducedAxis(const NodeView& view, int64_t axis) {
    const ReducedAxes reduced = readReduce(view);
    if (std::ranges::count(reduced.axes, axis) > 0)
        return -1;
    return reduced.keepsDims ? axis : axis - std::ranges::count_if(reduced.axes, [=](int64_t at) { return at < axis; });
}

int64_t transposedAxis(const NodeView& view, int64_t axis) {
    const Dims order = view.node.intsOr("perm");
    return order.empty() ? view.rankOf(0) - 1 - axis : std::ranges::find(order, axis) - order.begin();
}

bool isElementwise(const Node& node) {
    return isOneOf(node, {"Abs", "Add", "Clip", "Div", "Elu", "Erf", "Gelu", "HardSigmoid", "HardSwish", "Identity"}) ||
           isOneOf(node, {"LeakyRelu", "Max", "Min", "Mul", "Neg", "PRelu", "Relu", "Sigmoid", "Softplus", "Sub"}) ||
           isOneOf(node, {"Sum", "Swish", "Tanh"});
}

/// The axis of the result that has the channels on this axis of an input, or -1. Throws Error for computed settings.
int64_t axisInResult(const NodeView& view, size_t place, int64_t axis, const Shape& result) {
    const Node& node = view.node;
    if (isElementwise(node) || node.is("Concat"))
        return axis + std::ssize(result) - view.rankOf(place);
    if (place > 0)
        return -1;
    if (isOneOf(node, {"AveragePool", "BatchNormalization", "GlobalAveragePool", "GlobalMaxPool", "MaxPool"}))
        return axis == 1 ? axis : -1;
    if (isOneOf(node, {"Flatten", "Reshape", "Squeeze", "Unsqueeze"}))
        return reshapedAxis(*view.shape(0), axis, result);
    if (isOneOf(node, {"ReduceMax", "ReduceMean", "ReduceMin", "ReduceSum"}))
        return reducedAxis(view, axis);
    if (node.is("Transpose"))
        return transposedAxis(view, axis);
    if (node.is("Pad")) {
        const Dims pads = readPad(view).pads();
        return pads[axis] == 0 && pads[axis + result.size()] == 0 ? axis : -1;
    }
    return node.is("Resize") && !readResizeModes(node).crops() ? axis : -1;
}

/// The factor of a product that is no gate.
size_t gatedPlace(const Graph& graph, const Node& product) {
    const Value& first = graph.values[product.input(0)];
    const bool isGate =
        first.producer != noId && isOneOf(graph.nodes[first.producer], {"Clip", "Div", "HardSigmoid", "Sigmoid"});
    return first.constant || isGate ? 1 : 0;
}

bool keepsFactors(const Graph& graph, const Node& node, size_t place, bool linksAllInputs) {
    if (isOneOf(node, {"Add", "Concat", "Max", "Min", "Sub", "Sum"}))
        return linksAllInputs;
    if (node.is("Mul"))
        return place == gatedPlace(graph, node);
    if (const std::optional<Range> clamp = clampOf(graph, node))
        return place == 0 && clamp->lowest == 0 && std::isinf(clamp->highest);
    if (isElementwise(node))
        return place == 0 && isOneOf(node, {"Abs", "Div", "Identity", "LeakyRelu", "Neg", "PRelu"});
    // A Pad or a Resize that fills in anything but zeros has no role.
    return !node.is("BatchNormalization") && roleOf(graph, node) != Role::None;
}

/// Fills in the channels of the result, and gives the links to it.
std::vector<ChannelLink> linkChannels(const NodeView& view, std::vector<Channels>& values) {
    const Node& node = view.node;
    const Shape& shape = *view.graph.values[node.output(0)].type.shape;
    const int64_t joined = node.is("Concat") ? checkedAxis(node.intOr("axis", 1), std::ssize(shape)) : -1;
    Channels result;
    std::vector<ChannelLink> links;
    int64_t offset = 0;
    for (size_t place = 0; place < node.inputs.size(); ++place) {
        const Channels given = view.has(place) ? values[node.input(place)] : Channels();
        const int64_t axis = given.areKnown() ? axisInResult(view, place, given.axis, shape) : -1;
        if (axis >= 0 && axis < std::ssize(shape) && (!result.areKnown() || axis == result.axis) &&
            (axis == joined ? offset + given.count <= shape[axis].size : given.count == shape[axis].size)) {
            result = {axis, shape[axis].size};
            links.push_back({place, axis == joined ? offset : 0});
        }
        if (joined >= 0)
            offset += std::max<int64_t>(view.sizeOf(place, joined), 0);
    }
    for (ChannelLink& link : links)
        link.keepsFactors = keepsFactors(view.graph, node, link.place, links.size() == node.inputs.size());
    values[node.output(0)] = result;
    return links;
}

} // namespace

ChannelFlow::ChannelFlow(const Graph& graph, const Plan& plan)
    : values(graph.values.size()), links(graph.nodes.size()) {
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        if (node.output(0) == noId || !graph.values[node.output(0)].type.shape)
            continue;
        const NodeGrids& grids = plan.nodes[id];
        if (grids.layer != noId) {
            const LayerShape shape(graph, plan.layers[grids.layer]);
            const int64_t rank = std::ssize(*graph.values[node.output(0)].type.shape);
            values[node.output(0)] = {shape.isConvolution ? 1 : rank - 1, shape.rows()};
            continue;
        }
        try {
            links[id] = linkChannels({graph, node}, values);
        } catch (const Error&) {
            continue; // The channels end at a node whose settings are not known before it runs.
        }
        // A layer's bias gets the factors of its weights.
        if (grids.leader != noId && node.is("Add") && !links[id].empty())
            links[id].front().keepsFactors = true;
    }
}

bool ChannelFlow::feeds(const Graph& graph, const Layer& layer) const {
    const ValueId input = graph.nodes[layer.node].input(0);
    const LayerShape shape(graph, layer);
    return values[input].areKnown() &&
           values[input] == Channels{shape.isConvolution ? 1 : std::ssize(*graph.values[input].type.shape) - 1,
                                     shape.inputChannels()};
}

} // namespace opscope::quantize
