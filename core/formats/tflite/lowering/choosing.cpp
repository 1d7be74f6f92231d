#include "formats/tflite/lowering/choosing.h"

#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/types.h"

#include <QtEndian>

namespace opscope::tflite::lowering {

View isBelow(const View& a, const View& b) {
    return elementwise("LESS", {a, b}, ElementType::Bool);
}

View isBelow(const View& a, double b) {
    return isBelow(a, scalarLike(a, b));
}

View isAbove(const View& a, double b) {
    return elementwise("GREATER", {a, scalarLike(a, b)}, ElementType::Bool);
}

View isSame(const View& a, const View& b) {
    return elementwise("EQUAL", {a, b}, ElementType::Bool);
}

View bothHold(const View& a, const View& b) {
    return elementwise("LOGICAL_AND", {a, b});
}

View chosen(const View& condition, const View& ifTrue, const View& ifFalse) {
    return elementwise("SELECT_V2", {condition, ifTrue, ifFalse});
}

View numbersView(Builder& builder, ElementType held, Dims dims, const std::vector<double>& numbers) {
    return constantView(builder, tensorOf(held, std::move(dims), numbers));
}

View positionsAlong(Builder& builder, const Dims& dims, int64_t axis, int64_t step) {
    Dims shape(dims.size(), 1);
    const int64_t count = shape[axis] = builder.fixed(dims[axis]);
    return constantView(builder, Tensor::deferred(ElementType::Int32, shape, [count, step](std::span<char> into) {
                            for (int64_t index = 0; index < count; ++index)
                                qToLittleEndian(static_cast<int32_t>(index * step), &into[index * sizeof(int32_t)]);
                        }));
}

View flatPositions(const Dims& dims, int64_t axis, const View& indices) {
    Builder& builder = *indices.builder;
    builder.fixed(elementCount(dims));
    const Dims strides = stridesOf(dims);
    View positions = indices * static_cast<double>(strides[axis]);
    for (int64_t other = 0; other < indices.rank(); ++other) {
        if (other != axis && indices.dims[other] > 1)
            positions = positions + positionsAlong(builder, indices.dims, other, strides[other]);
    }
    return positions;
}

View elementsAt(const View& x, int64_t axis, const View& indices) {
    return gathered(reshaped(x, {x.count()}), 0, flatPositions(x.dims, axis, indices));
}

} // namespace opscope::tflite::lowering
