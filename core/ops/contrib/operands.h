// Reading the inputs and attributes of a contrib operator. What its kernel would reject throws Refusal.
#pragma once

#include "ops/operation.h"

namespace opscope::contrib {

[[noreturn]] void refuseRank(const NodeView& view, size_t input);
/// For a size that contradicts another input or an attribute.
[[noreturn]] void refuseSize(const NodeView& view, size_t input);
[[noreturn]] void refuseAttribute(const NodeView& view, const char* name);

/// Passes an input whose rank is unknown.
void requireRank(const NodeView& view, size_t input, std::initializer_list<size_t> ranks);
/// The input's shape, which must have that rank. Its sizes are unknown if it is omitted or its rank is unknown.
Shape shapeOfRank(const NodeView& view, size_t input, size_t rank);
/// Unknown if the rank is.
Dim lastSize(const NodeView& view, size_t input);
/// A size of that input, which must be `expected`: the more telling of the two.
Dim agreedSize(const NodeView& view, size_t input, const Dim& size, const Dim& expected);
/// A size of that input, divided into `parts` that must be equal.
Dim evenShare(const NodeView& view, size_t input, const Dim& size, int64_t parts);

/// An attribute that counts something: from 1 to INT32_MAX.
int64_t countAttribute(const NodeView& view, const char* name);
/// A list of `length` numbers from `least` to INT32_MAX. Empty if the attribute is absent.
Dims countsAttribute(const NodeView& view, const char* name, size_t length, int64_t least);
/// An attribute that names an element type by its number.
ElementType elementAttribute(const NodeView& view, const char* name);

/// The `count` sizes that an input holds as its elements; unknown where they depend on the data.
Shape sizesIn(const Operation& operation, size_t input, size_t count);
inline Dim sizeIn(const Operation& operation, size_t input) {
    return sizesIn(operation, input, 1)[0];
}

/// A result whose element type the schema decides.
inline ValueType shaped(std::optional<Shape> shape) {
    return {.shape = std::move(shape)};
}

Shape withChannelsFirst(Shape shape);
Shape withChannelsLast(Shape shape);

} // namespace opscope::contrib
