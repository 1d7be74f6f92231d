// The remaining operators, which reshape, count or search a tensor in a way of their own.

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

namespace opscope::contrib {
namespace {

std::optional<Types> expandDims(const Operation& operation) {
    std::optional<Shape> shape = operation.shape(0);
    const Tensor* axis = operation.known(1);
    if (axis && axis->count() != 1)
        refuseSize(operation, 1);
    if (shape && axis)
        shape->insert(shape->begin() + checkedAxis(axis->ints()[0], std::ssize(*shape) + 1), Dim{1});
    else if (shape)
        shape = Shape(shape->size() + 1);
    return Types{shaped(shape)};
}

/// The windows along one axis take its place, and their elements make a new last axis.
std::optional<Types> unfold(const Operation& operation) {
    const int64_t window = countAttribute(operation, "size");
    const int64_t step = countAttribute(operation, "step");
    std::optional<Shape> shape = operation.shape(0);
    if (shape) {
        Dim& size = (*shape)[checkedAxis(operation.intAttribute("dim"), std::ssize(*shape))];
        if (size.isKnown() && size.size < window)
            refuseAttribute(operation, "size");
        size = Dim::of(floorDiv(size - window, step) + 1);
        shape->push_back({window});
    }
    return Types{shaped(shape)};
}

std::optional<Types> uniqueInOrder(const Operation& operation) {
    return Types{shaped(Shape(1)), shaped(shapeOfRank(operation, 0, 1)), shaped(Shape(1))};
}

std::optional<Types> warpingPath(const Operation& operation) {
    requireRank(operation, 0, {2, 3});
    return Types{shaped(Shape{{2}, Dim()})};
}

/// Adds the predicted tokens that are accepted, if there are any.
std::optional<Types> bifurcation(const Operation& operation) {
    return Types{shaped(operation.has(3) ? Shape(1) : operation.shape(1)), shaped(operation.shape(2))};
}

std::optional<Types> wordEmbedding(const Operation& operation) {
    return Types{shaped(Shape{shapeOfRank(operation, 0, 2)[0], shapeOfRank(operation, 1, 4)[0]})};
}

std::optional<Types> tokenize(const Operation& operation) {
    requireRank(operation, 0, {1, 2});
    std::optional<Shape> shape = operation.shape(0);
    // Without a text it adds no axis.
    if (shape && elementCountOf(*shape).number() == 0)
        shape->back() = {0};
    else if (shape)
        shape->emplace_back();
    return Types{shaped(shape)};
}

std::optional<Types> oneFlag(const Operation& /*operation*/) {
    return Types{ValueType::tensor(ElementType::Bool, {})};
}

/// Half of the last axis, as pairs of a real and an imaginary part.
std::optional<Types> realFourier(const Operation& operation) {
    std::optional<Shape> shape = operation.shape(0);
    if (shape) {
        const Dim length = lastSize(operation, 0);
        shape->back() = operation.intAttribute("onesided") != 0 ? Dim::of(floorDiv(length, 2) + 1) : length;
        shape->push_back({2});
    }
    return Types{shaped(shape)};
}

std::optional<Types> inverseRealFourier(const Operation& operation) {
    std::optional<Shape> shape = operation.shape(0);
    if (shape) {
        if (shape->size() < 2)
            refuseRank(operation, 0);
        agreedSize(operation, 0, shape->back(), {2});
        shape->pop_back();
        if (operation.intAttribute("onesided") != 0)
            shape->back() = Dim::of((shape->back() - 1) * 2);
    }
    return Types{shaped(shape)};
}

/// Bytes, and the shape and strides of what they stand for.
std::optional<Types> toBlockFloats(const Operation& operation) {
    const ValueType perAxis = shaped(Shape{operation.shape(0) ? Dim{operation.rankOf(0)} : Dim()});
    return Types{shaped(Shape(1)), perAxis, perAxis};
}

std::optional<Types> fromBlockFloats(const Operation& operation) {
    ValueType result{elementAttribute(operation, "dtype")};
    if (const std::optional<Terms> sizes = operation.terms(1))
        result.shape = sizesIn(operation, 1, sizes->size());
    return Types{result};
}

std::optional<Types> givenTensor(const Operation& operation) {
    if (operation.has(0) || !operation.node.attribute("shape"))
        return Types();
    const size_t rank = operation.node.intsOr("shape").size();
    return Types{ValueType::tensor(ElementType::Float32, countsAttribute(operation, "shape", rank, 0))};
}

} // namespace

ShapeRules tensorRules() {
    return {
        {"BifurcationDetector", bifurcation},
        {"DequantizeBFP", fromBlockFloats},
        {"DynamicTimeWarping", warpingPath},
        {"ExpandDims", expandDims},
        {"Irfft", inverseRealFourier},
        {"IsAllFinite", oneFlag},
        {"QuantizeBFP", toBlockFloats},
        {"Rfft", realFourier},
        {"Tokenizer", tokenize},
        {"UnfoldTensor", unfold},
        {"Unique", uniqueInOrder},
        {"WordConvEmbedding", wordEmbedding},
        {"onnx.GivenTensorFill", givenTensor},
    };
}

} // namespace opscope::contrib
