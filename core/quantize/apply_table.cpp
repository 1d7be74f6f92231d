// Writes a plan and its table into a model, node by node.
#include "edit/editing.h"
#include "quantize/operators.h"
#include "quantize/qdq_builder.h"
#include "quantize/table.h"

#include <cmath>

namespace opscope::quantize {
namespace {

class TableWriter {
public:
    TableWriter(const Model& prepared, const Plan& plan, const Table& table)
        : m_before(prepared.main()), m_plan(plan), m_table(table), m_model(prepared), m_graph(m_model.main()),
          m_builder(m_model) {}

    Model run() && {
        const rewrite::ReadCounts reads = rewrite::countReads(m_model);
        std::vector<Node> nodes = std::exchange(m_graph.nodes, {});
        for (NodeId id = 0; id < std::ssize(nodes); ++id) {
            m_builder.setOrigin(nodes[id].origin = {{mainGraph, id}});
            if (m_plan.nodes[id].scheme)
                addOnGrids(std::move(nodes[id]), m_plan.nodes[id]);
            else
                m_graph.addNode(std::move(nodes[id]));
        }
        rewrite::finishEdit(m_model, reads);
        return std::move(m_model);
    }

private:
    GridForm formOf(int32_t activation) const { return m_plan.activations[activation].form; }
    QuantParams gridOf(int32_t activation) const { return m_table.activations[activation].grid; }

    void addOnGrids(Node node, const NodeGrids& grids) {
        if (grids.leader == noId)
            roundOperands(node, grids);
        if (grids.layer != noId) {
            setInput(node, 1, weightsOf(grids.layer));
            if (!node.is("MatMul"))
                setInput(node, 2, biasOf(grids.layer, node.output(0)));
        } else if (grids.leader != noId && node.is("Add")) {
            const int32_t layer = m_plan.nodes[grids.leader].layer;
            std::ranges::replace(node.inputs, m_plan.layers[layer].bias, biasOf(layer, node.output(0)));
        }
        const std::vector<ValueId> outputs = node.outputs;
        if (isDoneByGrid(node, grids)) {
            const NodeId producer = std::exchange(m_graph.values[node.input(0)].producer, noId);
            m_graph.nodes[producer].outputs[0] = outputs[0];
            m_graph.nodes[producer].origin.push_back(node.origin.front());
            m_graph.values[outputs[0]].producer = producer;
        } else {
            m_graph.addNode(std::move(node));
        }
        for (size_t place = 0; place < outputs.size(); ++place) {
            if (const int32_t activation = grids.outputs[place]; activation != noId) {
                m_builder.roundResult(outputs[place], formOf(activation).type, gridOf(activation));
                m_rounded[{outputs[place], activation}] = outputs[place];
            }
        }
    }

    /// Every runtime fuses Relu and ReLU6. Another Clip goes, if the grid saturates at least as tightly.
    bool isDoneByGrid(const Node& node, const NodeGrids& grids) const {
        const std::optional<Range> clamp =
            grids.leader != noId && node.is("Clip") ? clampOf(m_before, node) : std::nullopt;
        if (!clamp || (clamp->lowest == 0 && clamp->highest == 6))
            return false;
        const QuantParams grid = gridOf(grids.outputs[0]);
        const GridForm whole{formOf(grids.outputs[0]).type};
        const auto stepOf = [&](double bound) { return std::nearbyint(bound / grid.scale) + grid.zeroPoint; };
        return stepOf(clamp->lowest) <= whole.lowestStep() && stepOf(clamp->highest) >= whole.highestStep();
    }

    void roundOperands(Node& node, const NodeGrids& grids) {
        float scale = 1;
        for (const size_t place : operandsOf(m_before, node)) {
            const ValueId input = node.inputs[place];
            const std::optional<Tensor>& constant = m_before.values[input].constant;
            const int32_t activation = grids.inputs[place];
            if (activation == noId) {
                const Steps steps = roundToNearest(*constant, grids.scheme->activations);
                scale *= steps.grids[0].scale;
                node.inputs[place] = m_builder.dequantized(input, steps);
                continue;
            }
            const auto [rounded, isNew] = m_rounded.try_emplace({input, activation});
            const GridForm form = formOf(activation);
            if (isNew)
                rounded->second = constant
                                      ? m_builder.dequantized(input, roundOnto(*constant, {gridOf(activation)}, form))
                                      : m_builder.rounded(input, form.type, gridOf(activation));
            scale *= gridOf(activation).scale;
            node.inputs[place] = rounded->second;
        }
        if (isNormalization(node) && node.input(2) != noId && grids.scheme->roundsBias)
            node.inputs[2] = m_builder.dequantized(
                node.input(2), roundOnto(*m_before.values[node.input(2)].constant, {{scale, 0}}, {ElementType::Int32}));
    }

    ValueId weightsOf(int32_t layer) {
        const Steps& steps = m_table.layers[layer].weights;
        const auto [stored, isNew] = m_weights.try_emplace(steps.steps.identity());
        if (isNew)
            stored->second = m_builder.dequantized(m_plan.layers[layer].weights, steps);
        return stored->second;
    }

    /// noId if the layer has none. A new one is named after `result`.
    ValueId biasOf(int32_t index, ValueId result) {
        const Layer& layer = m_plan.layers[index];
        const LayerNumbers& numbers = m_table.layers[index];
        ValueId bias = layer.bias;
        if (numbers.bias && layer.takesBias)
            bias = m_builder.store(bias == noId ? result : bias, *numbers.bias, bias == noId ? "bias" : "corrected");
        if (bias == noId || !m_plan.nodes[layer.node].scheme->roundsBias)
            return bias;
        std::vector<QuantParams> grids;
        grids.reserve(numbers.weights.grids.size());
        for (const QuantParams& grid : numbers.weights.grids)
            grids.push_back({gridOf(layer.input).scale * grid.scale, 0});
        return m_builder.dequantized(bias, roundOnto(*m_graph.values[bias].constant, grids, {ElementType::Int32}));
    }

    const Graph& m_before;
    const Plan& m_plan;
    const Table& m_table;
    Model m_model;
    Graph& m_graph;
    QdqBuilder m_builder;
    std::map<std::pair<ValueId, int32_t>, ValueId> m_rounded; ///< By value and activation.
    std::map<const void*, ValueId> m_weights;
};

} // namespace

Model applyTable(const Model& prepared, const Plan& plan, const Table& table) {
    return TableWriter(prepared, plan, table).run();
}

} // namespace opscope::quantize
