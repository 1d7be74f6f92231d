#include "quantize/table.h"

#include "quantize/operators.h"

#include <algorithm>
#include <cmath>

namespace opscope::quantize {
namespace {

/// Widening one grid may call for it again at a node before, if the two share it.
constexpr int maxCoarseningPasses = 8;

float operandScale(const Graph& graph, const Plan& plan, const Table& table, NodeId id, size_t place) {
    const NodeGrids& grids = plan.nodes[id];
    if (place == 1 && grids.layer != noId)
        return std::ranges::max(table.layers[grids.layer].weights.grids, {}, &QuantParams::scale).scale;
    if (grids.inputs[place] != noId)
        return table.activations[grids.inputs[place]].grid.scale;
    const Tensor& constant = *graph.values[graph.nodes[id].inputs[place]].constant;
    return roundToNearest(constant, grids.scheme->activations).grids[0].scale;
}

/// Returns whether a grid has changed.
bool coarsenResults(const Graph& graph, const Plan& plan, Table& table) {
    constexpr float margin = 1.001F;
    bool hasChanged = false;
    for (NodeId id = 0; id < std::ssize(plan.nodes); ++id) {
        const NodeGrids& grids = plan.nodes[id];
        const NodeId leader = grids.leader == noId ? id : grids.leader;
        if (!grids.scheme || grids.outputs[0] == noId || plan.activations[grids.outputs[0]].fixed ||
            !grids.scheme->coarserResult.contains(graph.nodes[leader].op) ||
            (plan.nodes[leader].layer == noId && operandsOf(graph, graph.nodes[leader]).size() != 2))
            continue;
        const float product = operandScale(graph, plan, table, leader, 0) * operandScale(graph, plan, table, leader, 1);
        if (float& scale = table.activations[grids.outputs[0]].grid.scale; !(scale > product)) {
            scale = product * margin;
            hasChanged = true;
        }
    }
    return hasChanged;
}

/// Weights that are tiny beside their bias get coarser grids, since the bias has to fit at the product of the scales.
void fitBias(const Graph& graph, const Layer& layer, float inputScale, LayerNumbers& numbers) {
    if (!numbers.bias && layer.bias == noId)
        return;
    constexpr double largestStep = 0x1p31 - 0x1p24;
    const std::vector<float> bias = (numbers.bias ? *numbers.bias : *graph.values[layer.bias].constant).floats();
    std::vector<QuantParams> grids = numbers.weights.grids;
    for (size_t channel = 0; channel < bias.size(); ++channel) {
        float& scale = grids[channel % grids.size()].scale;
        if (const double needed = std::abs(bias[channel]) / largestStep / inputScale; needed > scale)
            scale = static_cast<float>(2 * needed); // Which leaves room for the sum of the products.
    }
    if (grids != numbers.weights.grids)
        numbers.weights = roundOnto(*graph.values[layer.weights].constant, std::move(grids), layer.form, layer.axis);
}

void settleGrids(const Graph& graph, const Plan& plan, Table& table) {
    for (size_t index = 0; index < plan.activations.size(); ++index) {
        QuantParams& grid = table.activations[index].grid;
        grid = plan.activations[index].fixed.value_or(grid);
    }
    for (int pass = 0; pass < maxCoarseningPasses && coarsenResults(graph, plan, table);)
        ++pass;
}

/// By value, an activation that it is in, or noId.
std::vector<int32_t> activationsByValue(const Graph& graph, const Plan& plan) {
    std::vector<int32_t> activations(graph.values.size(), noId);
    for (size_t id = 0; id < plan.nodes.size(); ++id) {
        const auto note = [&](const std::vector<int32_t>& grids, const std::vector<ValueId>& values) {
            for (size_t place = 0; place < grids.size(); ++place) {
                if (grids[place] != noId && activations[values[place]] == noId)
                    activations[values[place]] = grids[place];
            }
        };
        note(plan.nodes[id].inputs, graph.nodes[id].inputs);
        note(plan.nodes[id].outputs, graph.nodes[id].outputs);
    }
    return activations;
}

} // namespace

void settleTable(const Model& prepared, const Plan& plan, Table& table) {
    const Graph& graph = prepared.main();
    for (size_t index = 0; index < plan.activations.size(); ++index) {
        const Activation& activation = plan.activations[index];
        QuantParams& grid = table.activations[index].grid;
        const Range range = rangeOf(grid, activation.form);
        if (activation.covers.lowest < range.lowest - grid.scale ||
            activation.covers.highest > range.highest + grid.scale)
            grid = gridFor(hull(range, activation.covers), activation.form);
    }
    for (size_t index = 0; index < plan.layers.size(); ++index) {
        const Layer& layer = plan.layers[index];
        const QuantParams input = plan.activations[layer.input].fixed.value_or(table.activations[layer.input].grid);
        if (plan.nodes[layer.node].scheme->roundsBias)
            fitBias(graph, layer, input.scale, table.layers[index]);
    }
    settleGrids(graph, plan, table);
}

Table trialTable(const Model& prepared, const Plan& plan) {
    const Graph& graph = prepared.main();
    const std::vector<Range> bounds = boundsOf(graph);
    Table table;
    for (const Activation& activation : plan.activations) {
        // No two are alike, so that a target which wants two grids to be the same is not satisfied by chance.
        const float reach = 2 + static_cast<float>(table.activations.size() % 1000) / 1000;
        Range range;
        for (const ValueId value : activation.values)
            range = hull(range, {std::max(bounds[value].lowest, -reach), std::min(bounds[value].highest, reach)});
        table.activations.push_back({gridFor(range, activation.form), range});
    }
    for (const Layer& layer : plan.layers) {
        const Dims& dims = graph.values[layer.weights].constant->dims();
        const Tensor step = Tensor::fromBytes(layer.form.type, {}, Bytes(elementBits(layer.form.type) / 8, '\1'));
        const size_t channels = layer.form.isPerChannel ? dims[layer.axis] : 1;
        table.layers.push_back(
            {{Tensor::splat(step, dims), std::vector(channels, gridFor({-0.5F, 0.75F}, layer.form)), layer.axis}});
    }
    settleGrids(graph, plan, table);
    return table;
}

std::optional<Table> raisedTable(const Model& prepared, const Plan& plan, const Table& table, const Plan& raised) {
    const Graph& graph = prepared.main();
    const std::vector<int32_t> former = activationsByValue(graph, plan);
    Table result;
    for (const Activation& activation : raised.activations) {
        Range seen = activation.covers;
        Range range = activation.covers;
        std::optional<QuantParams> same;
        for (const ValueId value : activation.values) {
            if (former[value] == noId)
                return std::nullopt;
            const ActivationGrid& old = table.activations[former[value]];
            const bool isAlike = plan.activations[former[value]].form == activation.form;
            seen = hull(seen, old.seen);
            range = hull(range, isAlike ? rangeOf(old.grid, activation.form) : old.seen);
            same = isAlike && (value == activation.values.front() || same == old.grid) ? std::optional(old.grid)
                                                                                       : std::nullopt;
        }
        result.activations.push_back({same.value_or(gridFor(range, activation.form)), seen});
    }
    for (const Layer& layer : raised.layers) {
        const int32_t old = plan.nodes[layer.node].layer;
        const bool isAlike = old != noId && plan.layers[old].form == layer.form &&
                             plan.layers[old].bias == layer.bias &&
                             (!table.layers[old].allowsForInputNoise ||
                              plan.activations[plan.layers[old].input].form == raised.activations[layer.input].form);
        result.layers.push_back(
            isAlike ? table.layers[old]
                    : LayerNumbers{roundToNearest(*graph.values[layer.weights].constant, layer.form, layer.axis)});
    }
    settleTable(prepared, raised, result);
    return result;
}

} // namespace opscope::quantize
