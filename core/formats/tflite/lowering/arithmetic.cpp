#include "formats/tflite/lowering/arithmetic.h"

#include "formats/tflite/lowering/context.h"
#include "formats/tflite/lowering/frame.h"
#include "formats/tflite/lowering/types.h"
#include "formats/tflite/lowering/weights.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <cmath>

namespace opscope::tflite::lowering {
namespace {

Dims broadcastShape(const Views& operands) {
    Dims dims;
    for (const View& operand : operands) {
        const std::optional<Dims> both = broadcastDims(dims, operand.dims);
        if (!both)
            throw Error(Text::tr("The shapes %1 and %2 do not broadcast."), dims, operand.dims);
        dims = *both;
    }
    return dims;
}

[[noreturn]] void refuseDivisionByZero() {
    throw Refusal("division-by-zero", Text::tr("It divides whole numbers by 0."));
}

/// Whether `neutral` is a constant that leaves `x` as it is.
bool leavesAlone(const View& neutral, double number, const View& x) {
    return neutral.number() == number && neutral.rank() <= x.rank();
}

template <typename Operation>
View binary(const std::string& op, const View& a, const View& b, Operation operation) {
    if (!a.isConstant() || !b.isConstant())
        return elementwise(op, {a, b}, ElementType::Undefined, {{"fused_activation_function", std::string("NONE")}});
    if (a.element() == ElementType::Float32)
        return constantView(*a.builder, combined(elementsOf(a), elementsOf(b), operation));
    const Dims dims = broadcastShape({a, b});
    if (elementCount(dims) > smallTensorElements)
        return elementwise(op, {a, b});
    Dims numbers = broadcastTo(elementsOf(a), dims).ints();
    const Dims others = broadcastTo(elementsOf(b), dims).ints();
    if (op == "DIV" && std::ranges::count(others, 0) > 0)
        refuseDivisionByZero();
    std::ranges::transform(numbers, others, numbers.begin(), operation);
    return constantView(*a.builder, Tensor::fromInts(dims, numbers));
}

} // namespace

View elementwise(const std::string& op, const Views& operands, ElementType result, const Attributes& options) {
    Builder& builder = *operands.front().builder;
    const Dims dims = broadcastShape(operands);
    Views aligned;
    Dims roles(dims.size(), Untouched); // A bit for each operand that is stretched along the axis.
    for (const View& operand : operands) {
        aligned.push_back(withRank(operand, std::ssize(dims)));
        for (size_t axis = 0; axis < dims.size(); ++axis)
            roles[axis] = roles[axis] * 2 + (aligned.back().dims[axis] != dims[axis]);
    }
    const View& leader = leaderOf(aligned);
    const Frame frame(leader, roles);
    const auto isScalar = [&](const View& operand) {
        return operand.isConstant() && operand.count() == 1 && &operand != &leader;
    };
    // Below four axes, the GPU misreads a constant whose first size is above 1. It takes no computed scalar.
    const auto needsLeadingAxis = [&](const View& operand) {
        return frame.rank() == 0 ? builder.isFor(Delegate::Gpu)
                                 : operand.isConstant() && frame.shapeFor(operand.dims)[0] > 1;
    };
    const bool isRaised = frame.rank() < maxPortableRank && !builder.isFor(Delegate::Micro) &&
                          std::ranges::any_of(aligned, needsLeadingAxis);
    const auto shapeOf = [&](const Dims& sizes) {
        Dims shape = frame.shapeFor(sizes);
        shape.insert(shape.begin(), isRaised ? 1 : 0, 1);
        return shape;
    };
    std::vector<ValueId> inputs;
    for (const View& operand : aligned)
        inputs.push_back(isScalar(operand) ? builder.reshape(operand.tensor, {})
                                           : builder.reshape(frame.store(operand), shapeOf(operand.dims)));
    const ElementType element = result == ElementType::Undefined ? operands.back().element() : result;
    return frame.view(builder.add(op, std::move(inputs), {element, shapeOf(dims)}, options), dims);
}

View operator+(const View& a, const View& b) {
    return leavesAlone(b, 0, a) ? a : leavesAlone(a, 0, b) ? b : binary("ADD", a, b, std::plus());
}

View operator-(const View& a, const View& b) {
    return leavesAlone(b, 0, a) ? a : binary("SUB", a, b, std::minus());
}

View operator*(const View& a, const View& b) {
    return leavesAlone(b, 1, a) ? a : leavesAlone(a, 1, b) ? b : binary("MUL", a, b, std::multiplies());
}

View operator/(const View& a, const View& b) {
    const std::optional<double> divisor = b.number();
    if (a.element() != ElementType::Float32 && divisor == 0)
        refuseDivisionByZero();
    // Only for a power of two is the product the very same number.
    int exponent = 0;
    if (a.element() == ElementType::Float32 && divisor && std::abs(std::frexp(*divisor, &exponent)) == 0.5 &&
        std::abs(exponent) < 100)
        return a * withRank(scalarLike(a, 1 / *divisor), b.rank());
    return leavesAlone(b, 1, a) ? a : binary("DIV", a, b, std::divides());
}

View operator+(const View& a, double b) {
    return a + scalarLike(a, b);
}

View operator*(const View& a, double b) {
    return a * scalarLike(a, b);
}

View clamped(const View& x, double low, double high) {
    const bool isFloat = x.element() == ElementType::Float32;
    if (isFloat && low == 0 && high == 6)
        return unary("RELU6", x);
    if (isFloat && low == -1 && high == 1 && !x.builder->isFor(Delegate::Micro))
        return unary("RELU_N1_TO_1", x);
    View result = x;
    if (low != -HUGE_VAL)
        result = isFloat && low == 0 ? unary("RELU", x) : elementwise("MAXIMUM", {x, scalarLike(x, low)});
    return high == HUGE_VAL ? result : elementwise("MINIMUM", {result, scalarLike(x, high)});
}

View cast(const View& x, ElementType to) {
    View source = x;
    if (const Node* widening = x.builder->producerOf(x.tensor, "CAST")) {
        const ElementType before = x.builder->element(widening->inputs[0]);
        if (elementBits(before) < 32 && heldType(before) == x.element())
            source.tensor = widening->inputs[0];
    }
    return source.element() == to ? source : elementwise("CAST", {source}, to);
}

View wrapped(const View& x, ElementType type) {
    return isInteger(type) && elementBits(type) < 32 ? cast(cast(x, type), ElementType::Int32) : x;
}

View reduced(const std::string& op, const View& x, const Dims& axes, bool keepsDims) {
    Dims roles(x.dims.size(), Untouched);
    Dims kept = x.dims;
    for (const int64_t axis : axes) {
        roles[axis] = x.dims[axis] != 1;
        kept[axis] = 1;
    }
    Dims dims;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (keepsDims || std::ranges::count(axes, axis) == 0)
            dims.push_back(kept[axis]);
    }
    if (kept == x.dims)
        return reshaped(x, dims);
    const Frame frame(x, roles);
    Dims homes;
    for (int64_t home = 0; home < frame.rank(); ++home) {
        if (frame.shapeFor(kept)[home] != frame.shapeFor(x.dims)[home])
            homes.push_back(home);
    }
    const ValueId result = x.builder->add(op, {frame.store(x), x.builder->integers(homes)},
                                          {x.element(), frame.shapeFor(kept)}, {{"keep_dims", int64_t{1}}});
    return reshaped(frame.view(result, kept), dims);
}

View softmax(const View& x, int64_t axis) {
    const Frame frame = Frame::along(requireFloat(x), axis, Last);
    const ValueId input = frame.store(x);
    return frame.view(x.builder->add("SOFTMAX", {input}, x.builder->type(input), {{"beta", 1.0F}}), x.dims);
}

} // namespace opscope::tflite::lowering
