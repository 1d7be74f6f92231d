// The passes that give more operators a DequantizeLinear of their own before them and a QuantizeLinear after.
#include "targets/optimizer/passes.h"

#include <algorithm>
#include <cmath>

namespace opscope::optimizer {
namespace {

ElementType storedType(const RuntimeGraph& graph, NodeId quantizer) {
    return graph.type(graph.quantizes(quantizer) ? graph.output(quantizer) : graph.input(quantizer, 0)).element;
}

bool quantizesAlike(const RuntimeGraph& graph, NodeId first, NodeId second) {
    const std::optional<QuantParams> params = paramsOf(graph, first);
    return params && params == paramsOf(graph, second) && storedType(graph, first) == storedType(graph, second);
}

/// Whether the node only moves or picks elements, so that quantizing commutes with it.
bool letsQuantizersPass(const RuntimeGraph& graph, NodeId id) {
    return (graph.is(id, {"Reshape", "Transpose", "Squeeze", "Unsqueeze", "Slice"}) && graph.isKnown(id, 22)) ||
           (graph.is(id, "MaxPool") && graph.node(id).opset >= 12 && graph.isKnown(id, 21));
}

void quantizeOutput(RuntimeGraph& graph, NodeId id, NodeId like) {
    const ValueId result = graph.output(id);
    addQuantizerPair(graph, graph.detachOutput(id, 0, graph.type(result)), like, result);
}

bool isReadByQuantize(RuntimeGraph& graph, ValueId value) {
    return std::ranges::any_of(graph.readers(value), [&](NodeId reader) { return graph.quantizes(reader); });
}

ValueId addZeroPoint(RuntimeGraph& graph, ElementType type, int32_t number) {
    const Bytes bytes{static_cast<char>(number & 0xff), static_cast<char>((number >> 8) & 0xff)};
    return graph.addConstant(Tensor::fromBytes(type, {}, bytes.substr(0, byteCount(type, 1))));
}

/// The node reads a constant input through a DequantizeLinear from `type`. Returns that.
NodeId dequantizeInput(RuntimeGraph& graph, NodeId id, size_t place, ElementType type, std::vector<ValueId> params) {
    const ValueType real = graph.type(graph.input(id, place));
    params.insert(params.begin(), graph.addConstant({type, real.shape}));
    const ValueId value = graph.addValue(real);
    const NodeId made = graph.addNode({.op = "DequantizeLinear", .inputs = std::move(params), .outputs = {value}}, id);
    graph.setInput(id, place, value);
    return made;
}

/// The scale of a bias is the product of those of the input and the weights.
ValueId addBiasScale(RuntimeGraph& graph, ValueId ofInput, ValueId ofWeights) {
    const std::optional<double> factor = graph.number(ofInput);
    const std::optional<Tensor> scales = graph.elements(ofWeights);
    if (!factor || !scales)
        return graph.addConstant(graph.type(ofWeights));
    std::vector<float> products = scales->floats();
    for (float& product : products)
        product *= static_cast<float>(*factor);
    return graph.addConstant(Tensor::fromFloats(scales->dims(), products));
}

bool isScalarLike(const RuntimeGraph& graph, ValueId value) {
    const std::optional<Dims> dims = graph.type(value).dims();
    return dims && (dims->empty() || *dims == Dims{1});
}

/// Whether the weights have one scale for each output channel.
bool scalesOutputChannels(const RuntimeGraph& graph, NodeId id, NodeId weights) {
    const Node& node = graph.node(id);
    const int64_t wanted = node.is("ConvTranspose") || (node.is("Gemm") && node.intOr("transB", 0) == 0) ? 1 : 0;
    const int64_t axis = graph.node(weights).intOr("axis", 1);
    return graph.node(weights).intOr("block_size", 0) == 0 &&
           graph.type(graph.input(weights, 1)).dims() == graph.type(node.input(2)).dims() &&
           (axis == wanted || axis == wanted - graph.rank(node.input(1)));
}

void quantizeWeightsAndBias(RuntimeGraph& graph, NodeId id) {
    const NodeId data = graph.producer(graph.input(id, 0));
    if (!graph.dequantizes(data) || !isScalarLike(graph, graph.input(data, 1)))
        return;
    NodeId next = graph.soleReader(graph.output(id));
    while (graph.is(next, {"Relu", "Clip"}))
        next = graph.soleReader(graph.output(next));
    const ValueId bias = graph.input(id, 2);
    if (!graph.quantizes(next) || (bias != noId && (!graph.isConstant(bias) || graph.rank(bias) != 1)))
        return;
    NodeId weights = graph.producer(graph.input(id, 1));
    if (!graph.dequantizes(weights)) {
        if (!graph.isConstant(graph.input(id, 1)) || graph.type(graph.input(id, 1)).element != ElementType::Float32)
            return;
        weights = dequantizeInput(graph, id, 1, ElementType::Int8,
                                  {graph.addConstant(ValueType::tensor(ElementType::Float32, {})),
                                   graph.addConstant(ValueType::tensor(ElementType::Int8, {}))});
    }
    const bool isPerTensor = isScalarLike(graph, graph.input(weights, 1));
    if (bias == noId || (!isPerTensor && !scalesOutputChannels(graph, id, weights)))
        return;
    const NodeId made = dequantizeInput(graph, id, 2, ElementType::Int32,
                                        {addBiasScale(graph, graph.input(data, 1), graph.input(weights, 1))});
    if (!isPerTensor)
        graph.setAttribute(made, "axis", int64_t{0});
}

/// A scalar beside a dequantized choice is dequantized too: from 1, with itself as the scale.
void quantizeScalarChoice(RuntimeGraph& graph, NodeId id) {
    for (const size_t place : {1, 2}) {
        const ValueId scalar = graph.input(id, place);
        const NodeId other = graph.producer(graph.input(id, 3 - place));
        if (graph.dequantizes(other) && graph.isConstant(scalar) && graph.rank(scalar) == 0 &&
            graph.type(scalar).element == ElementType::Float32 && elementBits(storedType(graph, other)) >= 8 &&
            quantizedRange(storedType(graph, other))) {
            const ElementType type = storedType(graph, other);
            dequantizeInput(graph, id, place, type, {scalar, addZeroPoint(graph, type, 0)});
            return;
        }
    }
}

} // namespace

std::optional<QuantParams> paramsOf(const RuntimeGraph& graph, NodeId id) {
    const std::optional<double> scale = graph.number(graph.input(id, 1));
    const std::optional<double> zeroPoint = graph.input(id, 2) == noId ? 0 : graph.number(graph.input(id, 2));
    if (!scale || !zeroPoint || !(std::abs(*zeroPoint) <= INT32_MAX))
        return std::nullopt;
    return QuantParams{static_cast<float>(*scale), static_cast<int32_t>(*zeroPoint)};
}

std::optional<std::pair<int32_t, int32_t>> quantizedRange(ElementType type) {
    if (!isInteger(type) || elementBits(type) > 16)
        return std::nullopt;
    const int32_t count = 1 << elementBits(type);
    return elementName(type).starts_with('u') ? std::pair(0, count - 1) : std::pair(-count / 2, count / 2 - 1);
}

ValueId addQuantizerPair(RuntimeGraph& graph, ValueId value, NodeId like, ValueId result) {
    const ValueId stored = graph.addValue({storedType(graph, like), graph.type(value).shape});
    if (result == noId)
        result = graph.addValue(graph.type(value));
    Node node{.op = "QuantizeLinear",
              .domain = graph.node(like).domain,
              .inputs = graph.node(like).inputs,
              .outputs = {stored}};
    node.inputs[0] = value;
    graph.addNode(node, like);
    node.op = "DequantizeLinear";
    node.inputs[0] = stored;
    node.outputs = {result};
    graph.addNode(std::move(node), like);
    return result;
}

void copySharedDequantize(RuntimeGraph& graph, NodeId id) {
    const ValueId shared = graph.output(id);
    if (!graph.dequantizes(id) || graph.soleReader(shared) != noId)
        return;
    std::vector<NodeId> readers = graph.readers(shared);
    readers.erase(std::ranges::unique(readers).begin(), readers.end());
    for (const NodeId reader : readers) {
        for (size_t place = 0; place < graph.node(reader).inputs.size(); ++place) {
            if (graph.input(reader, place) != shared || graph.soleReader(shared) != noId)
                continue;
            Node copy = graph.node(id);
            const ValueId own = graph.addValue(graph.type(shared));
            copy.outputs = {own};
            graph.keepKnownElements(own, shared);
            graph.addNode(std::move(copy), id);
            graph.setInput(reader, place, own);
        }
    }
}

void removeDoublePair(RuntimeGraph& graph, NodeId id) {
    if (!graph.quantizes(id))
        return;
    const NodeId back = graph.soleReader(graph.output(id));
    const NodeId again = graph.soleReader(graph.output(back));
    const ElementType type = storedType(graph, id);
    const auto range = quantizedRange(type);
    if (!graph.dequantizes(back) || !graph.quantizes(again) || !quantizesAlike(graph, id, back) || !range ||
        elementBits(type) < 8 || storedType(graph, again) != type || graph.isOutput(graph.output(again)))
        return;
    std::vector<NodeId> outer = graph.readers(graph.output(again));
    const auto undoes = [&](NodeId last) { return graph.dequantizes(last) && quantizesAlike(graph, again, last); };
    if (outer.empty() || !std::ranges::all_of(outer, undoes))
        return;
    const QuantParams first = *paramsOf(graph, id);
    const QuantParams second = *paramsOf(graph, again);
    const auto real = [](int32_t step, QuantParams params) {
        return (static_cast<float>(step) - static_cast<float>(params.zeroPoint)) * params.scale;
    };
    // What is left covers the range that both pairs let through.
    const float low = std::max(real(range->first, first), real(range->first, second));
    const float high = std::min(real(range->second, first), real(range->second, second));
    const float scale = (high - low) / static_cast<float>(range->second - range->first);
    if (first != second) {
        const auto zero = static_cast<int32_t>(std::lround(static_cast<float>(range->first) - low / scale));
        const ValueId scaleValue = graph.addConstant(Tensor::splat(scale, {}));
        const ValueId zeroValue = addZeroPoint(graph, type, zero);
        outer.push_back(id);
        for (const NodeId each : outer)
            graph.setInputs(each, {graph.input(each, 0), scaleValue, zeroValue});
    }
    graph.replaceUses(graph.output(again), graph.output(id));
}

void propagateQuantize(RuntimeGraph& graph, NodeId id) {
    if (!graph.quantizes(id) || graph.soleReader(graph.input(id, 0)) != id)
        return;
    for (NodeId at = graph.producer(graph.input(id, 0)); letsQuantizersPass(graph, at) && paramsOf(graph, id);) {
        const ValueId value = graph.input(at, 0);
        const NodeId before = graph.producer(value);
        if (graph.dequantizes(before) || (before != noId && graph.soleReader(value) != at))
            return;
        graph.setInput(at, 0, addQuantizerPair(graph, value, id));
        at = before;
    }
}

void propagateDequantize(RuntimeGraph& graph, NodeId id) {
    if (!graph.dequantizes(id) || !letsQuantizersPass(graph, graph.soleReader(graph.output(id))) ||
        !paramsOf(graph, id))
        return;
    for (std::vector<NodeId> pending = graph.readers(graph.output(id)); !pending.empty();) {
        const NodeId at = pending.back();
        pending.pop_back();
        if (!letsQuantizersPass(graph, at) || isReadByQuantize(graph, graph.output(at)))
            continue;
        std::ranges::copy(graph.readers(graph.output(at)), std::back_inserter(pending));
        quantizeOutput(graph, at, id);
    }
}

void quantizeOperands(RuntimeGraph& graph, NodeId id) {
    if (graph.is(id, {"Conv", "ConvTranspose", "Gemm"}))
        quantizeWeightsAndBias(graph, id);
    else if (graph.is(id, "Where"))
        quantizeScalarChoice(graph, id);
}

void mendTransposeUnit(RuntimeGraph& graph, NodeId id) {
    const NodeId before = graph.producer(graph.input(id, 0));
    const ValueId result = graph.output(id);
    if (graph.quantizes(id) && graph.dequantizes(before)) {
        const ValueId stored = graph.input(before, 0);
        const bool canMove = graph.isOutput(result) ? graph.readCount(result) == 0 && graph.producer(stored) != noId &&
                                                          graph.soleReader(stored) == before
                                                    : graph.readCount(result) == 1;
        if (canMove && graph.soleReader(graph.input(id, 0)) == id && quantizesAlike(graph, before, id))
            graph.replaceUses(result, stored);
    } else if (graph.is(id, "Transpose") && graph.dequantizes(before)) {
        if (graph.readCount(result) <= 1 && !isReadByQuantize(graph, result) && paramsOf(graph, before))
            quantizeOutput(graph, id, before);
    } else if (graph.is(id, "Transpose") && before != noId && graph.readCount(graph.input(id, 0)) == 1) {
        if (const NodeId after = graph.soleReader(result); graph.quantizes(after) && paramsOf(graph, after))
            graph.setInput(id, 0, addQuantizerPair(graph, graph.input(id, 0), after));
    }
}

} // namespace opscope::optimizer
