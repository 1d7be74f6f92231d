// Moves constant factors, biases and activations into layers.
#include "formats/tflite/lowering/passes.h"
#include "formats/tflite/lowering/weights.h"
#include "ir/tensor_moves.h"
#include "ir/traversal.h"
#include "ops/node_view.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace opscope::tflite::lowering {
namespace {

constexpr const char* activationOption = "fused_activation_function";
/// Between a product and the layer that made one of its sides.
constexpr int maxStepsBack = 8;
constexpr int64_t leastVectorChannels = 4;

/// A node that multiplies by a constant or adds one, which is one number or one for each position of the last axis.
struct ChannelStep {
    ValueId data = noId;
    Tensor numbers; ///< A list.
    bool multiplies = false;
};

bool hasActivation(const Node& node) {
    return node.stringOr(activationOption, "NONE") != "NONE";
}

void adoptOrigin(Node& node, const Node& fused) {
    for (const NodeRef owner : fused.origin) {
        if (std::ranges::count(node.origin, owner) == 0)
            node.origin.push_back(owner);
    }
}

class Fuser {
public:
    Fuser(Program& program, GraphId graph) : m_builder(program, graph), m_graph(m_builder.graph()) {}

    void run() {
        for (const auto step : {&Fuser::joinProducer, &Fuser::splitLayer, &Fuser::scaleEarlier}) {
            index();
            for (Node& node : m_graph.nodes)
                (this->*step)(node);
        }
        index();
        for (Node& node : std::views::reverse(m_graph.nodes))
            joinReaders(node);
        for (const auto step : {&Fuser::joinFactorAndShift, &Fuser::joinReshapes}) {
            index();
            for (Node& node : m_graph.nodes)
                (this->*step)(node);
        }
        dropUnneeded(m_graph);
    }

private:
    void index() {
        dropUnneeded(m_graph);
        m_readers = readersOf(m_graph);
        for (const ValueId output : m_graph.outputs)
            m_readers[output].push_back(noId);
    }

    /// Null unless the one reader of its result is the node that asks.
    Node* soleSource(ValueId tensor) {
        const NodeId producer = m_graph.values[tensor].producer;
        return producer != noId && m_readers[tensor].size() == 1 ? &m_graph.nodes[producer] : nullptr;
    }

    std::optional<ChannelStep> channelStepOf(const Node& node) const {
        const bool commutes = node.op == "ADD" || node.op == "MUL";
        if ((!commutes && node.op != "SUB" && node.op != "DIV") || node.outputs.empty() || hasActivation(node) ||
            m_builder.element(node.outputs[0]) != ElementType::Float32)
            return std::nullopt;
        const size_t side = commutes && m_builder.constantOf(node.inputs[0]) ? 0 : 1;
        const Tensor* constant = m_builder.constantOf(node.inputs[side]);
        const Dims dims = m_builder.dims(node.outputs[0]);
        if (!constant || m_builder.dims(node.inputs[1 - side]) != dims ||
            (constant->count() != 1 && constant->dims().back() != constant->count()))
            return std::nullopt;
        ChannelStep step{node.inputs[1 - side], constant->reshaped({constant->count()}),
                         node.op == "MUL" || node.op == "DIV"};
        if (!commutes)
            step.numbers = combined(step.numbers, Tensor::splat(1.0F, {}),
                                    [divides = step.multiplies](double x, double) { return divides ? 1 / x : -x; });
        // Infinity times a weight of 0 would be no number.
        const auto isFinite = [](float number) { return std::isfinite(number); };
        if (isSmallAndLoaded(step.numbers) && !std::ranges::all_of(step.numbers.floats(), isFinite))
            return std::nullopt;
        return step;
    }

    bool hasOpenBias(const Node& node) const {
        const std::optional<LayerInputs> places = layerInputsOf(node);
        return places && (node.input(places->bias) == noId || m_builder.constantOf(node.inputs[places->bias]));
    }

    /// A copy of shared weights would make the file grow, and quantized ones would leave their steps.
    bool hasOpenWeights(const Node& node) const {
        if (!hasOpenBias(node))
            return false;
        const ValueId weights = node.inputs[layerInputsOf(node)->weights];
        return m_builder.constantOf(weights) && !m_builder.routine().steps.contains(weights) &&
               (weights >= std::ssize(m_readers) || m_readers[weights].size() == 1);
    }

    Tensor operand(const Node& node, size_t place) const { return *m_builder.constantOf(node.inputs[place]); }

    void replaceOperand(Node& node, size_t place, Tensor tensor) {
        const ValueId old = std::exchange(node.inputs[place], m_builder.constant(std::move(tensor)));
        if (old != noId)
            m_graph.values[node.inputs[place]].name = m_graph.values[old].name;
    }

    void addBias(Node& layer, const Tensor& numbers) {
        const size_t place = layerInputsOf(layer)->bias;
        const Tensor all = broadcastTo(numbers, {m_builder.dims(layer.outputs[0]).back()});
        replaceOperand(layer, place,
                       layer.inputs[place] == noId ? all : combined(operand(layer, place), all, std::plus()));
    }

    void scaleResult(Node& layer, const Tensor& factors) {
        const LayerInputs places = *layerInputsOf(layer);
        replaceOperand(layer, places.weights, scaledAlong(operand(layer, places.weights), places.channelAxis, factors));
        if (layer.inputs[places.bias] != noId)
            replaceOperand(layer, places.bias, scaledAlong(operand(layer, places.bias), 0, factors));
    }

    /// `source` gives the result of `node`, which goes.
    void takeOver(Node& source, Node& node) {
        m_graph.values[node.outputs[0]].producer = m_graph.values[source.outputs[0]].producer;
        source.outputs = std::exchange(node.outputs, {});
        adoptOrigin(source, node);
    }

    /// The GPU takes no TRANSPOSE_CONV with one, and XNNPACK fuses that by itself.
    bool takesActivation(const Node& node) const {
        if (node.op == "TRANSPOSE_CONV" && !m_builder.isFor(Delegate::Micro))
            return false;
        return !hasActivation(node) && (layerInputsOf(node) || node.op == "ADD" || node.op == "SUB" ||
                                        node.op == "MUL" || node.op.ends_with("_POOL_2D"));
    }

    void joinProducer(Node& node) {
        if (node.op == "RELU" || node.op == "RELU6" || node.op == "RELU_N1_TO_1") {
            Node* source = soleSource(node.inputs[0]);
            if (source && takesActivation(*source)) {
                source->setAttribute(activationOption, node.op);
                takeOver(*source, node);
            }
            return;
        }
        const std::optional<ChannelStep> step = channelStepOf(node);
        Node* layer = step ? soleSource(step->data) : nullptr;
        if (!layer || hasActivation(*layer) || !(step->multiplies ? hasOpenWeights(*layer) : hasOpenBias(*layer)))
            return;
        if (step->multiplies)
            scaleResult(*layer, step->numbers);
        else
            addBias(*layer, step->numbers);
        takeOver(*layer, node);
    }

    /// A layer whose channels are only read in parts, as queries, keys and values are, becomes one for each part.
    void splitLayer(Node& layer) {
        if (layer.op != "FULLY_CONNECTED" || !hasOpenWeights(layer))
            return;
        const Dims dims = m_builder.dims(layer.outputs[0]);
        int64_t channels = 0;
        for (const NodeId reader : m_readers[layer.outputs[0]]) {
            if (reader == noId || m_graph.nodes[reader].op != "SLICE" ||
                !m_builder.constantOf(m_graph.nodes[reader].inputs[1]))
                return;
            const Dims part = m_builder.dims(m_graph.nodes[reader].outputs[0]);
            if (channels += part.back();
                channels > dims.back() || !std::equal(dims.begin(), dims.end() - 1, part.begin()))
                return;
        }
        for (const NodeId reader : m_readers[layer.outputs[0]]) {
            Node& slice = m_graph.nodes[reader];
            const int64_t first = operand(slice, 1).ints().back();
            Node part = layer;
            part.outputs = slice.outputs;
            adoptOrigin(part, slice);
            for (const size_t place : {1, 2}) {
                if (part.inputs[place] != noId)
                    replaceOperand(part, place,
                                   sliced(operand(layer, place), 0, first, m_builder.dims(part.outputs[0]).back()));
            }
            slice = std::move(part);
        }
    }

    /// One factor after a product, as on attention's scores, goes into the layer that made one of its sides.
    void scaleEarlier(Node& node) {
        const std::optional<ChannelStep> step = channelStepOf(node);
        if (!step || !step->multiplies || step->numbers.count() != 1)
            return;
        std::vector<Node*> path = {soleSource(step->data)};
        while (path.back() && std::ssize(path) < maxStepsBack &&
               (path.back()->op == "RESHAPE" || path.back()->op == "TRANSPOSE" || path.back()->op == "BATCH_MATMUL"))
            path.push_back(soleSource(path.back()->inputs[0]));
        if (!path.back() || !hasOpenWeights(*path.back()) || hasActivation(*path.back()))
            return;
        scaleResult(*path.back(), step->numbers);
        for (const Node* changed : path) {
            m_graph.values[changed->outputs[0]].name.clear();
            m_graph.values[changed->outputs[0]].source = {};
        }
        takeOver(*path.front(), node);
    }

    /// Whether each output is a sum over whole inputs, with no padding among them.
    bool takesChannelStep(NodeId id, ValueId tensor) const {
        if (id == noId || !hasOpenWeights(m_graph.nodes[id]) || m_graph.nodes[id].inputs[0] != tensor)
            return false;
        const Node& layer = m_graph.nodes[id];
        const Dims weights = m_builder.dims(layer.inputs[1]);
        return weights.back() == m_builder.dims(tensor).back() &&
               (layer.op == "FULLY_CONNECTED" ||
                (layer.op == "CONV_2D" && (layer.stringOr("padding", "") == "VALID" || weights[1] * weights[2] == 1)));
    }

    /// The gain and the bias of a normalization go into the layers after it.
    void joinReaders(const Node& node) {
        const std::optional<ChannelStep> step = channelStepOf(node);
        if (!step)
            return;
        const std::vector<NodeId>& readers = m_readers[node.outputs[0]];
        if (!std::ranges::all_of(readers, [&](NodeId id) { return takesChannelStep(id, node.outputs[0]); }))
            return;
        std::erase(m_readers[step->data], m_graph.values[node.outputs[0]].producer);
        for (const NodeId id : readers) {
            Node& layer = m_graph.nodes[id];
            const Tensor weights = operand(layer, 1);
            if (step->multiplies)
                replaceOperand(layer, 1, scaledAlong(weights, std::ssize(weights.dims()) - 1, step->numbers));
            else
                addBias(layer, responseTo(weights, step->numbers));
            layer.inputs[0] = step->data;
            adoptOrigin(layer, node);
            m_readers[step->data].push_back(id);
        }
    }

    /// What is left of a batch norm takes XNNPACK one pass as a depthwise layer. The GPU joins the two by itself.
    void joinFactorAndShift(Node& node) {
        if (node.op != "ADD" || !m_builder.isFor(Delegate::None))
            return;
        Node plainSum = node;
        plainSum.attributes.clear();
        const std::optional<ChannelStep> shift = channelStepOf(plainSum);
        const Node* product = shift ? soleSource(shift->data) : nullptr;
        const std::optional<ChannelStep> factor = product ? channelStepOf(*product) : std::nullopt;
        const Dims dims = m_builder.dims(node.outputs[0]);
        if (!factor || !factor->multiplies || dims.size() != 4 || factor->numbers.count() != dims.back() ||
            dims.back() < leastVectorChannels || m_builder.producerOf(factor->data, "DEQUANTIZE"))
            return;
        node.op = "DEPTHWISE_CONV_2D";
        node.inputs = {factor->data, m_builder.constant(factor->numbers.reshaped({1, 1, 1, dims.back()})),
                       m_builder.constant(broadcastTo(shift->numbers, {dims.back()}))};
        node.setAttribute("padding", std::string("VALID"));
        for (const char* option :
             {"stride_w", "stride_h", "dilation_w_factor", "dilation_h_factor", "depth_multiplier"})
            node.setAttribute(option, int64_t{1});
        adoptOrigin(node, *product);
    }

    /// Two meet where a factor between them has gone into a layer.
    void joinReshapes(Node& node) {
        if (const Node* earlier = node.op == "RESHAPE" ? m_builder.producerOf(node.inputs[0], "RESHAPE") : nullptr) {
            node.inputs[0] = earlier->inputs[0];
            adoptOrigin(node, *earlier);
        }
    }

    Builder m_builder;
    Graph& m_graph;
    std::vector<std::vector<NodeId>> m_readers; ///< With noId for an output. Newer tensors are not in it.
};

} // namespace

void fuse(Program& program, GraphId graph) {
    Fuser(program, graph).run();
}

} // namespace opscope::tflite::lowering
