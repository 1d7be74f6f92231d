// Two nodes in a row that become one.
#include "targets/optimizer/passes.h"

#include <algorithm>

namespace opscope::optimizer {
namespace {

using Fate = RuntimeGraph::Fate;

/// An input that is given as an empty name is no constant to ONNX Runtime.
bool isConstantFrom(const RuntimeGraph& graph, NodeId id, size_t first) {
    const std::vector<ValueId>& inputs = graph.node(id).inputs;
    return inputs.size() <= first ||
           std::all_of(inputs.begin() + first, inputs.end(), [&](ValueId input) { return graph.isConstant(input); });
}

bool isSameSize(const Dim& first, const Dim& second) {
    return first == second && !first.isUnknown();
}

/// Whether it has one number for each channel of a convolution with these weights.
bool isPerChannel(const Dims& dims, const Dims& weights) {
    Dims wanted(weights.size(), 1);
    wanted[1] = weights[0];
    return dims == wanted || dims == Dims(wanted.begin() + 1, wanted.end());
}

bool isPlainBatchNorm(const RuntimeGraph& graph, NodeId id, ElementType type) {
    if (!graph.is(id, "BatchNormalization") || !isConstantFrom(graph, id, 1))
        return false;
    const Node& node = graph.node(id);
    const auto fits = [&](ValueId input) { return graph.rank(input) == 1 && graph.type(input).element == type; };
    return node.inputs.size() == 5 && std::all_of(node.inputs.begin() + 1, node.inputs.end(), fits) &&
           std::ranges::count(node.outputs, noId) + 1 == std::ssize(node.outputs);
}

/// A bias, a gain or a BatchNormalization goes into the weights.
bool fuseIntoConv(RuntimeGraph& graph, NodeId id) {
    const NodeId next = graph.soleReader(graph.output(id));
    const ElementType type = graph.type(graph.input(id, 1)).element;
    const std::optional<Dims> weights = graph.type(graph.input(id, 1)).dims();
    if (next == noId || !weights || weights->size() < 3 || graph.node(id).opset < 7 || !graph.isKnown(id, 21) ||
        !isConstantFrom(graph, id, 1))
        return false;
    const bool scales = graph.is(next, "Mul");
    if (scales || graph.is(next, "Add")) {
        const std::optional<Dims> dims = graph.type(graph.input(next, 1)).dims();
        if (!isConstantFrom(graph, next, 1) || !dims || !(isPerChannel(*dims, *weights) || (scales && dims->empty())))
            return false;
    } else if (!isPlainBatchNorm(graph, next, type)) {
        return false;
    }
    if (!scales && graph.input(id, 2) == noId)
        graph.setInput(id, 2, graph.addConstant(ValueType::tensor(type, {weights->front()})));
    graph.fuse(id, next, Fate::Fused);
    return true;
}

/// Zeros around the spatial axes become the next node's own `pads`, even across a Cast.
void fusePad(RuntimeGraph& graph, NodeId id) {
    const Node& pad = graph.node(id);
    const NodeId next = graph.soleReader(pad.output(0));
    const NodeId window = graph.is(next, "Cast") ? graph.soleReader(graph.output(next)) : next;
    const std::optional<Dims> pads = graph.integers(id, "pads", 1);
    if (!graph.is(window, {"Conv", "AveragePool", "MaxPool"}) || pad.inputs.size() > 3 || !pads || pads->size() < 6 ||
        graph.input(next, 0) != pad.output(0) || !isConstantFrom(graph, id, 1) ||
        pad.stringOr("mode", "constant") != "constant" || pad.floatOr("value", 0) != 0 ||
        (pad.input(2) != noId && graph.number(pad.input(2)) != 0))
        return;
    const Node& node = graph.node(window);
    if (!graph.isKnown(id, next == window ? 20 : 18) || (node.is("MaxPool") && graph.release() >= 32))
        return;
    const size_t rank = pads->size() / 2;
    Dims sums = node.intsOr("pads");
    const bool averages = node.is("AveragePool");
    const auto isUnfit = [](int64_t amount) { return amount < 0 || amount > INT32_MAX; };
    const bool isPadded = std::ranges::any_of(sums, [](int64_t amount) { return amount != 0; });
    if (node.outputs.size() > 1 || node.stringOr("auto_pad", "NOTSET") != "NOTSET" ||
        (averages && (node.opset < 7 || (isPadded && node.intOr("count_include_pad", 0) == 0))) ||
        std::ranges::any_of(*pads, isUnfit) || std::ranges::any_of(sums, isUnfit) ||
        (*pads)[0] + (*pads)[1] + (*pads)[rank] + (*pads)[rank + 1] != 0)
        return;
    sums.resize(2 * (rank - 2));
    for (size_t axis = 2; axis < rank; ++axis) {
        sums[axis - 2] += (*pads)[axis];
        sums[rank + axis - 4] += (*pads)[rank + axis];
    }
    graph.setAttribute(window, "pads", std::move(sums));
    if (averages)
        graph.setAttribute(window, "count_include_pad", int64_t{1});
    if (next != window)
        graph.setType(graph.output(next), {graph.type(graph.output(next)).element, graph.type(pad.input(0)).shape});
    graph.replaceUses(pad.output(0), pad.input(0));
    graph.lineage(id).fate = Fate::Fused;
}

void fuseReluIntoClip(RuntimeGraph& graph, NodeId id) {
    const NodeId clip = graph.soleReader(graph.output(id));
    if (!graph.is(clip, "Clip") || graph.input(clip, 0) != graph.output(id))
        return;
    const ElementType type = graph.type(graph.output(id)).element;
    if (graph.node(clip).opset < 11) {
        graph.setAttribute(clip, "min", std::max(graph.node(clip).floatOr("min", 0), 0.0F));
    } else if (graph.input(clip, 1) == noId || graph.number(graph.input(clip, 1)).value_or(0) < 0) {
        graph.setInput(clip, 1, graph.addConstant(Tensor::fromBytes(type, {}, Bytes(byteCount(type, 1), '\0'))));
        graph.lineage(clip).isAltered = true;
    }
    graph.replaceUses(graph.output(id), graph.input(id, 0));
    graph.lineage(id).fate = Fate::Fused;
}

/// 1 / a * b is b / a.
void fuseReciprocalProduct(RuntimeGraph& graph, NodeId id) {
    const NodeId mul = graph.soleReader(graph.output(id));
    if (!graph.is(mul, "Mul") || graph.node(id).opset < 7 || graph.number(graph.input(id, 0)) != 1)
        return;
    graph.setInput(id, 0, graph.input(mul, graph.input(mul, 0) == graph.output(id) ? 1 : 0));
    graph.fuse(id, mul, Fate::Merged);
}

void fuseNotIntoWhere(RuntimeGraph& graph, NodeId id) {
    const ValueId negated = graph.output(id);
    const std::vector<NodeId> readers = graph.readers(negated);
    const auto chooses = [&](NodeId reader) {
        return graph.is(reader, "Where") && graph.input(reader, 1) != negated && graph.input(reader, 2) != negated;
    };
    if (!graph.isKnown(id, 15) || graph.isOutput(negated) || readers.empty() || !std::ranges::all_of(readers, chooses))
        return;
    for (const NodeId where : readers)
        graph.setInputs(where, {graph.input(id, 0), graph.input(where, 2), graph.input(where, 1)});
    graph.lineage(id).fate = Fate::Fused;
}

/// Whether it can be the C of a Gemm whose result has these sizes.
bool isGemmBias(const ValueType& bias, const Dim& rows, const Dim& columns) {
    if (!bias.shape || bias.shape->empty() || bias.shape->size() > 2)
        return false;
    const Dim& first = bias.shape->front();
    const Dim& last = bias.shape->back();
    if (bias.shape->size() == 1 || (first.size == 1 && isSameSize(last, columns)))
        return isSameSize(last, columns);
    return isSameSize(first, rows) && (last.size == 1 || isSameSize(last, columns));
}

bool feedsOnlyGemms(RuntimeGraph& graph, NodeId transpose) {
    constexpr int32_t maxReaders = 64; // Each of them asks.
    const ValueId value = graph.output(transpose);
    return graph.is(transpose, "Transpose") && graph.isKnown(transpose, 20) &&
           graph.node(transpose).intsOr("perm", {1, 0}) == Dims{1, 0} && !graph.isOutput(value) &&
           graph.readCount(value) <= maxReaders &&
           std::ranges::all_of(graph.readers(value), [&](NodeId reader) { return graph.is(reader, "Gemm"); });
}

/// The Transposes around a Gemm become its flags, and a Sum its bias.
void fuseIntoGemm(RuntimeGraph& graph, NodeId id) {
    constexpr const char* flags[] = {"transA", "transB"};
    const auto isSet = [&](size_t place) { return graph.node(id).intOr(flags[place], 0) != 0; };
    for (size_t place = 0; place < 2 && graph.readCount(graph.output(id)) <= 1; ++place) {
        if (const NodeId before = graph.producer(graph.input(id, place)); feedsOnlyGemms(graph, before)) {
            graph.setAttribute(id, flags[place], int64_t{isSet(place) ? 0 : 1});
            graph.setInput(id, place, graph.input(before, 0));
        }
    }
    const NodeId next = graph.soleReader(graph.output(id));
    if (graph.node(id).inputs.size() != 2 || graph.rank(graph.output(id)) != 2)
        return;
    if (graph.is(next, "Transpose") && graph.isKnown(next, 20) &&
        graph.node(next).intsOr("perm", {1, 0}) == Dims{1, 0}) {
        const bool wasFirstSet = isSet(0);
        graph.setAttribute(id, flags[0], int64_t{isSet(1) ? 0 : 1});
        graph.setAttribute(id, flags[1], int64_t{wasFirstSet ? 0 : 1});
        graph.setInputs(id, {graph.input(id, 1), graph.input(id, 0)});
        graph.fuse(id, next, Fate::Fused);
    } else if (graph.is(next, "Sum") && graph.node(next).inputs.size() == 2) {
        const ValueId bias = graph.input(next, graph.input(next, 0) == graph.output(id) ? 1 : 0);
        const std::vector<Dim>& shape = *graph.type(graph.output(id)).shape;
        if (!isGemmBias(graph.type(bias), shape[0], shape[1]))
            return;
        graph.setAttribute(id, "beta", 1.0F);
        graph.setInput(id, 2, bias);
        graph.fuse(id, next, Fate::Fused);
    }
}

/// A BatchNormalization becomes the bias of a Gemm, even across Reshapes and Transposes.
void fuseIntoMatMul(RuntimeGraph& graph, NodeId id) {
    NodeId last = id;
    while (graph.isKnown(id, 20) && graph.is(graph.soleReader(graph.output(last)), {"Reshape", "Transpose"}))
        last = graph.soleReader(graph.output(last));
    const NodeId norm = graph.soleReader(graph.output(last));
    const ValueId weights = graph.input(id, 1);
    const ElementType type = graph.type(weights).element;
    if (!isPlainBatchNorm(graph, norm, type) || !graph.isConstant(weights) || graph.rank(weights) != 2 ||
        graph.rank(graph.input(id, 0)) != 2 ||
        !isSameSize(graph.type(weights).shape->back(), graph.type(graph.input(norm, 2)).shape->front()))
        return;
    graph.setOperator(id, "Gemm");
    graph.setInput(id, 2, graph.input(norm, 2));
    graph.fuse(last, norm, Fate::Fused);
}

/// Whether it is a layer norm that feeds the three projections of an attention and the sum after it. Returns the
/// addition that gives the attention's result, or noId.
NodeId attentionResult(RuntimeGraph& graph, NodeId norm) {
    constexpr int32_t maxReaders = 16;
    const ValueId value = graph.output(norm);
    if (!graph.is(norm, "LayerNormalization") || graph.readCount(value) > maxReaders)
        return noId;
    std::vector<NodeId> readers = graph.readers(value);
    std::erase_if(readers, [&](NodeId reader) { return graph.is(reader, "Shape"); });
    const size_t products = std::erase_if(readers, [&](NodeId reader) { return graph.is(reader, "MatMul"); });
    if (products != 3 || readers.size() != 1 || !graph.is(readers[0], "Add"))
        return noId;
    const NodeId result = graph.producer(graph.input(readers[0], graph.input(readers[0], 0) == value ? 1 : 0));
    return graph.is(result, "Add") ? result : noId;
}

/// ONNX Runtime adds no Reshapes there, to keep the pattern for a later fusion.
bool isPartOfAttention(RuntimeGraph& graph, NodeId product, NodeId add) {
    if (attentionResult(graph, graph.producer(graph.input(product, 0))) != noId)
        return true;
    const NodeId sum = graph.soleReader(graph.output(add));
    return graph.is(sum, "Add") && std::ranges::any_of(graph.node(sum).inputs, [&](ValueId input) {
               return attentionResult(graph, graph.producer(input)) == add;
           });
}

ValueId addShapeOf(RuntimeGraph& graph, const ValueType& type) {
    const std::optional<Dims> dims = type.dims();
    return dims ? graph.addIntegers(*dims)
                : graph.addConstant(ValueType::tensor(ElementType::Int64, {std::ssize(*type.shape)}));
}

/// All axes but the last as one.
ValueType asMatrix(const ValueType& type) {
    const std::vector<Dim> outer(type.shape->begin(), type.shape->end() - (type.shape->empty() ? 0 : 1));
    return {type.element,
            std::vector{Dim::of(elementCountOf(outer)), type.shape->empty() ? Dim{} : type.shape->back()}};
}

} // namespace

void fuseNeighbours(RuntimeGraph& graph, NodeId id) {
    if (graph.is(id, "Conv")) {
        while (fuseIntoConv(graph, id)) {
        }
    } else if (graph.is(id, "Pad")) {
        fusePad(graph, id);
    } else if (graph.is(id, "Relu")) {
        // A lower bound that is computed may be negative.
        const NodeId next = graph.soleReader(graph.output(id));
        if (graph.input(next, 1) == noId || graph.number(graph.input(next, 1)))
            fuseReluIntoClip(graph, id);
    } else if (graph.is(id, "Div")) {
        fuseReciprocalProduct(graph, id);
    } else if (graph.is(id, "Not")) {
        fuseNotIntoWhere(graph, id);
    } else if (graph.is(id, "Gemm")) {
        fuseIntoGemm(graph, id);
    } else if (graph.is(id, "MatMul")) {
        fuseIntoMatMul(graph, id);
    }
}

void fuseMatMulAdd(RuntimeGraph& graph, NodeId id) {
    if (!graph.is(id, "MatMul") || graph.node(id).opset < 7)
        return;
    const NodeId add = graph.soleReader(graph.output(id));
    if (!graph.is(add, "Add"))
        return;
    const ValueType left = graph.type(graph.input(id, 0));
    const ValueType right = graph.type(graph.input(id, 1));
    const ValueType result = graph.type(graph.output(add));
    const ValueId bias = graph.input(add, graph.input(add, 0) == graph.output(id) ? 1 : 0);
    if (!isFloating(left.element) || left.element == ElementType::Float64 || !left.shape || left.shape->empty() ||
        graph.rank(graph.input(id, 1)) != 2 || !result.shape ||
        !isGemmBias(graph.type(bias), left.shape->front(), right.shape->back()))
        return;
    const bool needsReshapes = left.shape->size() != 2;
    const bool isStatic = graph.lineage(id).awaitsShapes || (left.dims() && right.dims());
    if (needsReshapes && (!isStatic || graph.rank(bias) != 1 || isPartOfAttention(graph, id, add)))
        return;
    graph.setOperator(id, "Gemm");
    graph.setInput(id, 2, bias);
    graph.fuse(id, add, Fate::Merged);
    if (!needsReshapes)
        return;
    const ValueId rows = graph.addValue(asMatrix(left));
    graph.addNode(
        {.op = "Reshape", .inputs = {graph.input(id, 0), addShapeOf(graph, asMatrix(left))}, .outputs = {rows}}, id);
    graph.setInput(id, 0, rows);
    const ValueId whole = graph.output(id);
    const ValueId product = graph.detachOutput(id, 0, asMatrix(result));
    graph.addNode({.op = "Reshape", .inputs = {product, addShapeOf(graph, result)}, .outputs = {whole}}, add);
}

} // namespace opscope::optimizer
