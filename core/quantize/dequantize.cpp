#include "quantize/dequantize.h"

#include "edit/editing.h"
#include "edit/graph_builder.h"
#include "quantize/operators.h"

#include <cmath>

namespace opscope::quantize {
namespace {

/// Nothing if the value is known to lie within the range anyway.
std::optional<Range> clampForGrid(const Graph& graph, const Node& quantize, Range bounds, Clamps clamps) {
    const auto grid = gridOfQuantizer(graph, quantize);
    const NodeId producer = graph.values[quantize.input(0)].producer;
    if (!grid || producer == noId || roleOf(graph, graph.nodes[producer]) == Role::Moves)
        return std::nullopt;
    const Range range = rangeOf(grid->second, grid->first);
    if (clamps == Clamps::All)
        return range;
    if (range.lowest != 0 || bounds.lowest >= 0)
        return std::nullopt;
    return Range{0, std::abs(range.highest - 6) < grid->second.scale ? 6 : HUGE_VALF};
}

} // namespace

bool hasGrids(const Graph& prepared) {
    return std::ranges::any_of(prepared.nodes, [](const Node& node) {
        return rewrite::isOneOf(node, {"DequantizeLinear", "QuantizeLinear"});
    });
}

Model withoutGrids(Model prepared, Clamps clamps) {
    const rewrite::ReadCounts reads = rewrite::countReads(prepared);
    NamePool names = rewrite::namesInUse(prepared);
    const Graph before = prepared.main();
    const std::vector<Range> bounds = boundsOf(before);
    Graph& graph = prepared.main();
    GraphBuilder builder(graph, {.opset = rewrite::opsetOf(prepared), .names = &names});
    for (Node& node : std::exchange(graph.nodes, {})) {
        const NodeId producer = node.is("DequantizeLinear") ? before.values[node.input(0)].producer : noId;
        const Node* quantize = producer != noId ? &before.nodes[producer] : nullptr;
        if (!quantize || !quantize->is("QuantizeLinear") ||
            before.values[quantize->input(0)].type.element != before.values[node.output(0)].type.element) {
            graph.addNode(std::move(node));
            continue;
        }
        const ValueId real = quantize->input(0);
        const bool isFloat32 = before.values[real].type.element == ElementType::Float32;
        const std::optional<Range> clamp =
            isFloat32 ? clampForGrid(before, *quantize, bounds[real], clamps) : std::nullopt;
        builder.workFor(before.values[node.output(0)].name, node.origin);
        Node plain{
            .op = clamp ? "Relu" : "Identity", .opset = builder.opset(), .inputs = {real}, .outputs = node.outputs};
        if (const Range range = clamp.value_or(Range()); clamp && std::isfinite(range.highest)) {
            plain.op = "Clip";
            plain.opset = std::max(builder.opset(), GraphBuilder::commonSpelling);
            plain.inputs = {real, builder.float32(range.lowest), builder.float32(range.highest)};
        }
        builder.put(std::move(plain));
    }
    rewrite::finishEdit(prepared, reads);
    return prepared;
}

} // namespace opscope::quantize
