#include "quantize/plan.h"

#include "edit/editing.h"
#include "ir/traversal.h"
#include "quantize/operators.h"

#include <ranges>

namespace opscope::quantize {
namespace {

using rewrite::isOneOf;

/// Settles which nodes compute on grids, and which of them are one with the node before.
class Placement {
public:
    Placement(const Graph& graph, const Choices& choices, std::vector<NodeGrids>& nodes)
        : m_graph(graph), m_choices(choices), m_nodes(nodes), m_readers(readersOf(graph)), m_isExact(exactNodes(graph)),
          m_isOutput(graph.values.size()), m_isFed(graph.values.size()) {
        for (const ValueId output : graph.outputs)
            m_isOutput[output] = true;
        for (const ValueId input : graph.inputs)
            m_isFed[input] = true;
    }

    void run() {
        for (NodeId id = 0; id < std::ssize(m_nodes); ++id) {
            if (m_nodes[id].leader == noId && isAllowed(id))
                place(id);
        }
        for (const NodeId id : m_waiting | std::views::reverse)
            placeForReaders(id);
    }

private:
    bool isAllowed(NodeId id) const {
        return m_choices[id] && !m_isExact[id] && roleOf(m_graph, m_graph.nodes[id]) != Role::None;
    }

    /// That of the node which gives the value on a grid, if one does.
    const Scheme* schemeBefore(ValueId value) const {
        const NodeId producer = m_graph.values[value].producer;
        const Scheme* scheme = producer == noId ? nullptr : m_nodes[producer].scheme;
        return scheme && !scheme->roundsInputsOnly ? scheme : nullptr;
    }

    void place(NodeId id) {
        const Node& node = m_graph.nodes[id];
        const Scheme& scheme = *m_choices[id];
        if (roleOf(m_graph, node) == Role::Moves) {
            m_nodes[id].scheme = schemeBefore(node.input(0));
            if (!m_nodes[id].scheme && !scheme.roundsInputsOnly)
                m_waiting.push_back(id);
            for (const ValueId output : node.outputs) {
                if (output != noId)
                    m_isFed[output] = m_isFed[node.input(0)];
            }
        } else if ((scheme.operators.empty() || scheme.operators.contains(node.op)) && paysOff(node, scheme)) {
            m_nodes[id].scheme = &scheme;
            addFollowers(id, scheme);
        }
    }

    /// Behind a float node, an activation is better done before the rounding. Where only some operators are quantized,
    /// rounding for the sake of one cheap node costs more than it saves.
    bool paysOff(const Node& node, const Scheme& scheme) const {
        const bool isHeavy = isOneOf(node, {"Conv", "ConvTranspose", "Gemm", "MatMul"});
        if (scheme.isWhole || scheme.roundsInputsOnly || isHeavy ||
            (scheme.operators.empty() && !clampOf(m_graph, node)))
            return true;
        return std::ranges::any_of(operandsOf(m_graph, node), [&](size_t place) {
            return schemeBefore(node.input(place)) || m_isFed[node.input(place)];
        });
    }

    NodeId followerOf(NodeId id) const {
        const ValueId result = m_graph.nodes[id].output(0);
        const bool isAlone = !m_isOutput[result] && m_readers[result].size() == 1;
        return isAlone && isAllowed(m_readers[result][0]) ? m_readers[result][0] : noId;
    }

    bool addsBias(const Node& product, const Node& sum) const {
        if (!product.is("MatMul") || !weightAxisOf(m_graph, product) || !sum.is("Add"))
            return false;
        const std::optional<Tensor>& row =
            m_graph.values[sum.input(sum.input(0) == product.output(0) ? 1 : 0)].constant;
        return row && row->dims() == Dims{m_graph.values[product.input(1)].constant->dims()[1]};
    }

    void addFollowers(NodeId id, const Scheme& scheme) {
        const Node& node = m_graph.nodes[id];
        if (scheme.roundsInputsOnly || scheme.sharesGrid.contains(node.op) || scheme.fixedGrids.contains(node.op))
            return;
        NodeId next = followerOf(id);
        if (next != noId && scheme.fusesBias && addsBias(node, m_graph.nodes[next])) {
            m_nodes[next] = {.scheme = &scheme, .leader = id};
            next = followerOf(next);
        }
        if (next == noId || clampOf(m_graph, node) || !(scheme.absorbs.empty() || scheme.absorbs.contains(node.op)))
            return;
        const std::optional<Range> clamp = clampOf(m_graph, m_graph.nodes[next]);
        // Only a grid that starts where the Clip does can stand in for it.
        const bool isFree = !scheme.activations.isSymmetric;
        if (clamp && (clamp->lowest == 0 || (isFree && clamp->lowest < 0)) && clamp->highest > 0)
            m_nodes[next] = {.scheme = &scheme, .leader = id};
    }

    /// A move of floats is made on the grid that all its readers want, unless it picks a part of a computed value,
    /// whose range may be far smaller than the whole's.
    void placeForReaders(NodeId id) {
        const Node& node = m_graph.nodes[id];
        if (m_choices[id]->isWhole) {
            m_nodes[id].scheme = m_choices[id];
            return;
        }
        const bool picks = node.op.starts_with("Gather") || node.op.starts_with("Reduce") ||
                           isOneOf(node, {"GlobalMaxPool", "MaxPool", "Slice", "Split"});
        if ((picks && !m_graph.values[node.input(0)].constant) || node.outputs.size() != 1 ||
            m_isOutput[node.output(0)])
            return;
        const std::vector<NodeId>& readers = m_readers[node.output(0)];
        const Scheme* wanted = readers.empty() ? nullptr : m_nodes[readers[0]].scheme;
        if (std::ranges::all_of(readers, [&](NodeId reader) { return m_nodes[reader].scheme == wanted; }))
            m_nodes[id].scheme = wanted;
    }

    const Graph& m_graph;
    const Choices& m_choices;
    std::vector<NodeGrids>& m_nodes;
    std::vector<std::vector<NodeId>> m_readers;
    std::vector<bool> m_isExact;
    std::vector<bool> m_isOutput;
    std::vector<bool> m_isFed;     ///< An input of the model, or elements of one.
    std::vector<NodeId> m_waiting; ///< Moves whose input has no grid yet.
};

/// Gives each place that is rounded a slot, and joins the slots that must have one grid.
class GridSharing {
public:
    GridSharing(const Graph& graph, Plan& plan)
        : m_graph(graph), m_plan(plan), m_given(graph.values.size(), noId), m_isInner(graph.values.size()) {}

    void run() {
        for (NodeId id = 0; id < std::ssize(m_plan.nodes); ++id) {
            for (const ValueId input :
                 m_plan.nodes[id].leader != noId ? m_graph.nodes[id].inputs : std::vector<ValueId>()) {
                if (input != noId && !m_graph.values[input].constant)
                    m_isInner[input] = true;
            }
        }
        for (NodeId id = 0; id < std::ssize(m_plan.nodes); ++id) {
            if (m_plan.nodes[id].scheme)
                addNode(id);
        }
        gatherActivations();
    }

private:
    struct Slot {
        GridForm form;
        ValueId measured = noId;
        std::optional<QuantParams> fixed;
        int32_t parent = noId;
    };

    int32_t addSlot(const Slot& slot) {
        m_slots.push_back(slot);
        return static_cast<int32_t>(m_slots.size() - 1);
    }

    int32_t rootOf(int32_t slot) {
        int32_t root = slot;
        while (m_slots[root].parent != noId)
            root = m_slots[root].parent;
        while (slot != root)
            slot = std::exchange(m_slots[slot].parent, root);
        return root;
    }

    /// The steps of a port that is quantized already are not rounded once more.
    std::optional<QuantParams> gridOfPort(ValueId value, GridForm form) const {
        const NodeId producer = m_graph.values[value].producer;
        const auto grid = producer == noId ? std::nullopt : gridOfQuantizer(m_graph, m_graph.nodes[producer]);
        return grid && grid->first == form ? std::optional(grid->second) : std::nullopt;
    }

    int32_t slotToRead(ValueId value, GridForm form) {
        if (m_given[value] != noId && m_slots[m_given[value]].form == form)
            return m_given[value];
        const auto [slot, isNew] = m_read.try_emplace({value, form.type});
        if (isNew)
            slot->second = addSlot({form, value, gridOfPort(value, form)});
        return slot->second;
    }

    void addLayer(NodeId id) {
        const Node& node = m_graph.nodes[id];
        NodeGrids& grids = m_plan.nodes[id];
        const Scheme& scheme = *grids.scheme;
        GridForm form = scheme.weights;
        if (scheme.perTensor.contains(node.op))
            form = scheme.perTensorWeights.value_or(form);
        // The channels of a grouped ConvTranspose lie along two axes of its weights.
        const bool isGrouped = node.is("ConvTranspose") && node.intOr("group", 1) != 1;
        form.isPerChannel = form.isPerChannel && !isGrouped && !scheme.perTensor.contains(node.op);
        grids.layer = static_cast<int32_t>(m_plan.layers.size());
        m_plan.layers.push_back({.node = id,
                                 .input = grids.inputs[0],
                                 .weights = node.input(1),
                                 .form = form,
                                 .axis = *weightAxisOf(m_graph, node),
                                 .bias = node.input(2),
                                 .takesBias = !node.is("MatMul")});
    }

    void addBias(NodeId id) {
        const Node& sum = m_graph.nodes[id];
        Layer& layer = m_plan.layers[m_plan.nodes[m_plan.nodes[id].leader].layer];
        layer.bias = sum.input(m_isInner[sum.input(0)] ? 1 : 0);
        layer.takesBias = true;
        layer.biasAdd = id;
    }

    /// Returns the slot that the operands share, if they do.
    int32_t addOperands(const Node& node, NodeGrids& grids) {
        const GridForm form = grids.scheme->activations;
        const bool moves = roleOf(m_graph, node) == Role::Moves;
        const bool shares = moves || grids.scheme->sharesGrid.contains(node.op);
        int32_t shared = noId;
        for (const size_t place : operandsOf(m_graph, node)) {
            const ValueId input = node.input(place);
            int32_t slot = !m_graph.values[input].constant ? slotToRead(input, form) : shares ? addSlot({form}) : noId;
            // A grid that is fixed for this value would cut off the others.
            if (shares && !moves && node.inputs.size() > 1 && m_slots[rootOf(slot)].fixed)
                slot = addSlot({form, input});
            grids.inputs[place] = slot;
            if (shares && shared == noId)
                shared = rootOf(slot);
            else if (shares && rootOf(slot) != shared)
                m_slots[rootOf(slot)].parent = shared;
        }
        return shared;
    }

    void addNode(NodeId id) {
        const Node& node = m_graph.nodes[id];
        NodeGrids& grids = m_plan.nodes[id];
        const Scheme& scheme = *grids.scheme;
        grids.inputs.assign(node.inputs.size(), noId);
        grids.outputs.assign(node.outputs.size(), noId);
        const int32_t shared = grids.leader == noId ? addOperands(node, grids) : noId;
        if (weightAxisOf(m_graph, node))
            addLayer(id);
        else if (grids.leader != noId && node.is("Add"))
            addBias(id);

        const bool repeats = node.is("Resize") ? node.stringOr("mode", "nearest") != "cubic"
                                               : roleOf(m_graph, node) == Role::Moves ||
                                                     isOneOf(node, {"AveragePool", "Concat", "GlobalAveragePool"});
        for (size_t place = 0; place < node.outputs.size() && !scheme.roundsInputsOnly; ++place) {
            const ValueId output = node.outputs[place];
            if (output == noId || m_isInner[output])
                continue;
            Slot slot{scheme.activations, shared != noId && repeats ? noId : output, {}, shared};
            if (const auto fixed = scheme.fixedGrids.find(node.op); fixed != scheme.fixedGrids.end() && shared == noId)
                slot.fixed = fixed->second;
            grids.outputs[place] = m_given[output] = addSlot(slot);
        }
    }

    void gatherActivations() {
        std::vector<int32_t> activationOf(m_slots.size(), noId);
        for (int32_t slot = 0; slot < std::ssize(m_slots); ++slot) {
            const int32_t root = rootOf(slot);
            if (activationOf[root] == noId) {
                activationOf[root] = static_cast<int32_t>(m_plan.activations.size());
                m_plan.activations.push_back({.form = m_slots[root].form, .fixed = m_slots[root].fixed});
            }
            activationOf[slot] = activationOf[root];
            if (m_slots[slot].measured != noId)
                m_plan.activations[activationOf[slot]].values.push_back(m_slots[slot].measured);
        }
        for (NodeGrids& grids : m_plan.nodes) {
            for (std::vector<int32_t>* places : {&grids.inputs, &grids.outputs}) {
                for (int32_t& slot : *places)
                    slot = slot == noId ? noId : activationOf[slot];
            }
        }
        for (Layer& layer : m_plan.layers)
            layer.input = activationOf[layer.input];
    }

    const Graph& m_graph;
    Plan& m_plan;
    std::vector<Slot> m_slots;
    std::vector<int32_t> m_given; ///< By value, the slot in which its producer gives it.
    std::vector<bool> m_isInner;  ///< It passes from a node to one that is one with it.
    std::map<std::pair<ValueId, ElementType>, int32_t> m_read;
};

} // namespace

Plan makePlan(const Model& prepared, const Choices& choices) {
    const Graph& graph = prepared.main();
    Plan plan{.nodes = std::vector<NodeGrids>(graph.nodes.size())};
    Placement(graph, choices, plan.nodes).run();
    GridSharing(graph, plan).run();
    return plan;
}

void coverConstants(const Model& prepared, Plan& plan) {
    const Graph& graph = prepared.main();
    for (size_t id = 0; id < plan.nodes.size(); ++id) {
        const std::vector<int32_t>& inputs = plan.nodes[id].inputs;
        for (size_t place = 0; place < inputs.size(); ++place) {
            if (inputs[place] == noId || !graph.values[graph.nodes[id].inputs[place]].constant)
                continue;
            Range& covers = plan.activations[inputs[place]].covers;
            for (const float element : graph.values[graph.nodes[id].inputs[place]].constant->floats())
                covers = hull(covers, {element, element});
        }
    }
}

} // namespace opscope::quantize
