// Operators that count frames, bins, tokens or picks, and those whose window ONNX infers.

#include "ops/open_sizes/open_size_rules.h"
#include "ops/swept_size.h"

#include <algorithm>

namespace opscope {
namespace {

void frameCounts(const Operation& operation, Types& types) {
    const std::optional<Shape>& signal = operation.shape(0);
    const std::optional<Shape>& window = operation.shape(2);
    if (!signal || signal->size() < 2)
        return;
    const SizeExpr length = window && window->size() == 1 ? SizeExpr(window->front()) : scalarIn(operation, 3);
    const bool isOneSided = operation.node.intOr("onesided", 1) != 0;
    types[0].shape = {signal->front(), Dim::of(floorDiv((*signal)[1] - length, scalarIn(operation, 1)) + 1),
                      Dim::of(isOneSided ? floorDiv(length, 2) + 1 : length), Dim{2}};
}

void binCounts(const Operation& operation, Types& types) {
    const Node& node = operation.node;
    const std::optional<Shape>& signal = operation.shape(0);
    const std::optional<int64_t> named = node.opset < 20    ? node.intOr("axis", 1)
                                         : operation.has(2) ? scalarIn(operation, 2).number()
                                                            : -2;
    if (!signal || !named)
        return;
    const int64_t axis = checkedAxis(*named, std::ssize(*signal));
    const bool isOneSided = node.intOr("onesided", 0) != 0;
    const bool givesReal = isOneSided && node.intOr("inverse", 0) != 0;
    const SizeExpr own = givesReal ? ((*signal)[axis] - 1) * 2 : SizeExpr((*signal)[axis]);
    const SizeExpr length = operation.has(1) ? scalarIn(operation, 1) : own;
    Shape& shape = types[0].shape.emplace(*signal);
    shape[axis] = Dim::of(isOneSided && !givesReal ? floorDiv(length, 2) + 1 : length);
    shape.back() = {givesReal ? 1 : 2};
}

void windowLength(const Operation& operation, Types& types) {
    types[0].shape = {Dim::of(scalarIn(operation, 0))};
}

void pickCounts(const Operation& operation, Types& types) {
    if (!operation.shape(0) || !operation.has(1))
        return;
    Shape shape = *operation.shape(0);
    shape[checkedAxis(operation.node.intOr("axis", -1), std::ssize(shape))] = Dim::of(scalarIn(operation, 1));
    for (ValueType& type : types)
        type.shape = shape;
}

void oneHotDepth(const Operation& operation, Types& types) {
    if (std::optional<Shape>& shape = types[0].shape; shape && operation.terms(1))
        (*shape)[checkedAxis(operation.node.intOr("axis", -1), std::ssize(*shape))] = Dim::of(scalarIn(operation, 1));
}

/// The indices of the input's elements are as many as those.
void uniqueCounts(const Operation& operation, Types& types) {
    const std::optional<Shape>& input = operation.shape(0);
    if (types.size() < 3 || !input)
        return;
    const auto* axis = operation.node.find<int64_t>("axis");
    types[2].shape = {axis ? (*input)[checkedAxis(*axis, std::ssize(*input))] : Dim::of(elementCountOf(*input))};
}

/// Its inputs are [batch, heads, length, size], or [batch, length, heads * size].
void attentionSizes(const Operation& operation, Types& types) {
    const auto inHeads = [&](size_t input, const char* heads) {
        const std::optional<Shape>& shape = operation.shape(input);
        const int64_t count = operation.node.intOr(heads, 0);
        if (shape && shape->size() == 3 && count > 0)
            return Shape{(*shape)[0], Dim{count}, (*shape)[1], Dim::of(floorDiv((*shape)[2], count))};
        return shape && shape->size() == 4 ? *shape : Shape(4);
    };
    const Shape query = inHeads(0, "q_num_heads");
    const Shape key = inHeads(1, "kv_num_heads");
    const Shape value = inHeads(2, "kv_num_heads");
    const Dim total = operation.has(4) ? Dim::of(inHeads(4, "kv_num_heads")[2] + key[2]) : key[2];
    std::vector<Shape> shapes = {{query[0], query[1], query[2], value[3]},
                                 {query[0], key[1], total, key[3]},
                                 {query[0], value[1], total, value[3]},
                                 {query[0], query[1], query[2], total}};
    if (!operation.shape(0))
        return;
    if (operation.rankOf(0) == 3)
        shapes[0] = {query[0], query[2], Dim::of(query[1] * value[3])};
    for (size_t output = 0; output < std::min(types.size(), shapes.size()); ++output)
        types[output].shape = shapes[output];
}

void sweepSizes(const Operation& operation, const Node& like, Shape& result) {
    const WindowGeometry window = readWindow({operation.graph, like});
    for (size_t i = 0; i < window.axes.size(); ++i)
        result[i + 2] = sweptSize(like, window, i, (*operation.shape(0))[i + 2]);
}

/// For an operator that sweeps as Conv does, with its weights at `Weights`.
template <size_t Weights>
void convolvedSizes(const Operation& operation, Types& types) {
    Shape* result = operation.shape(0) ? resultOfRank(types, operation.shape(0)->size()) : nullptr;
    if (!result || !operation.shape(Weights) || operation.shape(Weights)->size() != result->size())
        return;
    const Node conv{.op = "Conv",
                    .inputs = {operation.node.inputs[0], operation.node.inputs[Weights]},
                    .attributes = operation.node.attributes};
    sweepSizes(operation, conv, *result);
}

/// With `output_shape`, rules/windows.cpp has it.
void unpooledSizes(const Operation& operation, Types& types) {
    Shape* result = operation.shape(0) ? resultOfRank(types, operation.shape(0)->size()) : nullptr;
    if (!result || operation.has(2))
        return;
    const Node conv{
        .op = "ConvTranspose", .inputs = {operation.node.inputs[0]}, .attributes = operation.node.attributes};
    sweepSizes(operation, conv, *result);
}

} // namespace

OpenSizeRules lengthSizeRules() {
    return {
        {"Attention", attentionSizes},
        {"BlackmanWindow", windowLength},
        {"DFT", binCounts},
        {"DeformConv", convolvedSizes<1>},
        {"HammingWindow", windowLength},
        {"HannWindow", windowLength},
        {"MaxUnpool", unpooledSizes},
        {"OneHot", oneHotDepth},
        {"QLinearConv", convolvedSizes<3>},
        {"STFT", frameCounts},
        {"TopK", pickCounts},
        {"Unique", uniqueCounts},
    };
}

} // namespace opscope
