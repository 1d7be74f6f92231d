#include "execute/runtime_faults.h"

#include <algorithm>
#include <utility>

namespace opscope {
namespace {

/// From opset 19, ONNX Runtime 1.24 takes the left pad for the bottom one when it counts the cells of a 2-D average.
bool isMiscountedAverage(const Node& node) {
    if (!node.is("AveragePool") || node.opset < 19 || node.output(0) == noId)
        return false;
    const auto* countsPads = node.find<int64_t>("count_include_pad");
    const auto* kernel = node.find<Dims>("kernel_shape");
    if (!countsPads || *countsPads == 0 || !kernel || kernel->size() != 2)
        return false;
    const auto* pads = node.find<Dims>("pads");
    const auto* automatic = node.find<std::string>("auto_pad");
    return (automatic && automatic->starts_with("SAME")) || (pads && pads->size() == 4 && (*pads)[1] != (*pads)[2]);
}

/// A pool along the last axis alone, with the settings that `pool` has for `axis`.
Node alongLastAxis(Node pool, size_t axis) {
    pool.name.clear();
    for (Attribute& attribute : pool.attributes) {
        Dims* list = std::get_if<Dims>(&attribute.value);
        if (list && list->size() == 2)
            *list = {1, list->at(axis)};
        else if (list && list->size() == 4)
            *list = {0, list->at(axis), 0, list->at(axis + 2)};
    }
    return pool;
}

/// An average over a rectangle is the average of its rows' averages.
void addAverageByAxes(Graph& graph, const Node& pool) {
    const Node swap{.op = "Transpose", .opset = pool.opset, .attributes = {{"perm", Dims{0, 1, 3, 2}}}};
    ValueId value = pool.input(0);
    const auto append = [&](Node node, ValueId output) {
        node.inputs = {std::exchange(value, output)};
        node.outputs = {output};
        graph.addNode(std::move(node));
    };
    append(alongLastAxis(pool, 1), graph.addValue({}));
    append(swap, graph.addValue({}));
    append(alongLastAxis(pool, 0), graph.addValue({}));
    append(swap, pool.output(0));
}

} // namespace

bool meetsRuntimeFault(const Model& model) {
    return std::ranges::any_of(
        model.graphs, [](const Graph& graph) { return std::ranges::any_of(graph.nodes, isMiscountedAverage); });
}

Model withoutRuntimeFaults(Model model) {
    for (Graph& graph : model.graphs) {
        for (Node& node : std::exchange(graph.nodes, {})) {
            if (isMiscountedAverage(node))
                addAverageByAxes(graph, node);
            else
                graph.addNode(std::move(node));
        }
    }
    return model;
}

} // namespace opscope
