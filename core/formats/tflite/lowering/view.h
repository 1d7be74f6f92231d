// An ONNX value while it is lowered: its own axes over a tensor whose elements may lie in another order. Reshaping and
// transposing a view costs nothing. Operators work in the order that they find, and elements move only when one cannot.
#pragma once

#include "formats/tflite/lowering/builder.h"

namespace opscope::tflite::lowering {

/// The value is the tensor reshaped to `sizes`, transposed by `order`, and reshaped to the value's own sizes. No size
/// is 1, and no two could be merged, so both are empty if the elements lie in ONNX's order.
struct Layout {
    Dims sizes;
    Dims order;

    static Layout of(const Dims& sizes, const Dims& order);
    bool isPlain() const { return order.empty(); }
    bool operator==(const Layout&) const = default;
};

struct View {
    Builder* builder = nullptr;
    ValueId tensor = noId;
    Dims dims; ///< ONNX's.
    Layout layout;

    int64_t rank() const { return std::ssize(dims); }
    int64_t count() const { return elementCount(dims); }
    /// Float32, Int32 or Bool.
    ElementType element() const { return builder->element(tensor); }
    bool isConstant() const { return builder->constantOf(tensor) != nullptr; }
    /// The one element of a constant that has no other.
    std::optional<double> number() const;
};

using Views = std::vector<View>;

/// The tensor as it is.
View viewOf(Builder& builder, ValueId tensor);
/// Axis i of the tensor is axis `order[i]` of the view: {0, 2, 3, 1} for an image that is stored as NHWC.
View viewOf(Builder& builder, ValueId tensor, const Dims& order);
/// Narrowed to its held type.
View constantView(Builder& builder, const Tensor& tensor);
/// A scalar of the type of `like`.
View scalarLike(const View& like, double number);

View reshaped(View view, Dims dims);
View transposed(const View& view, const Dims& order);
/// With axes of size 1 in front.
View withRank(const View& view, int64_t rank);

/// A tensor with the view's sizes, in ONNX's order.
ValueId plain(const View& view);
/// The inverse of `viewOf(builder, tensor, order)`.
ValueId storedAs(const View& view, const Dims& order);
/// The elements of a constant, in ONNX's order. Nothing is read.
Tensor elementsOf(const View& constant);

/// A part of one of the view's axes, whose positions lie `stride` elements apart.
struct Run {
    int64_t size = 1;
    int64_t stride = 1;
    int64_t axis = 0;
};

/// In ONNX's order; none for an axis of size 1. Nothing if the view was reshaped across the parts of its layout.
std::optional<std::vector<Run>> runsOf(const View& view);
/// The same value with runs, for which its elements may have to move.
View untangled(const View& view);
/// ONNX's axes, from the outermost in memory to the innermost.
Dims memoryOrder(const View& view);
/// Of operands that are worked on together, the one whose order the others are best brought into.
const View& leaderOf(const Views& operands);

/// {0, 2, ..., 1}.
Dims channelsLast(int64_t rank);

} // namespace opscope::tflite::lowering
