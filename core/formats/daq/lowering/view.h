// A value of the graph as the daq holds it. daq has no reshape or transpose, so a value is an operand plus the order
// in which that operand holds its elements; reshaping and transposing change only that order's description.
#pragma once

#include "formats/daq/lowering/builder.h"

#include <span>

namespace opscope::convert {

/// One digit of a stored index. Counting it up by one moves `stride` elements on in the value's own flat order.
struct Factor {
    int64_t size = 1;
    int64_t stride = 1;

    bool operator==(const Factor&) const = default;
};

/// A factor that lies within one axis of the value: counting it up by one moves `step` along that axis.
struct Piece {
    int64_t axis = 0;
    int64_t size = 1;
    int64_t step = 1;

    bool operator==(const Piece&) const = default;
};

using Pieces = std::vector<Piece>;

/// What each of the four stored axes holds, slowest first. Neither kind lists a factor of size 1.
using Layout = std::array<Pieces, 4>;
using Factors = std::array<std::vector<Factor>, 4>;

struct View {
    DaqProgramBuilder* builder = nullptr;
    Dims dims;
    OperandId operand = noId;
    std::vector<Factor> order; ///< The factors of the operand's flat index, slowest first.
    /// Set instead of the operand while no layer has read the value, so that it can be stored in any order for free.
    std::optional<Tensor> constant;
    std::optional<QuantParams> quantization; ///< The grid that a dequantized constant's values lie on.
    NodeId maker = noId;     ///< The node that last reshaped or transposed it, if it has not been rearranged since.
    int64_t recipeSteps = 0; ///< The operations that lowering has put behind the constant.

    int64_t rank() const { return std::ssize(dims); }
};

View constantView(DaqProgramBuilder& builder, Tensor data, std::optional<QuantParams> quantization = {});
View storedView(DaqProgramBuilder& builder, OperandId operand, Dims dims, const Layout& layout);
View storedView(DaqProgramBuilder& builder, OperandId operand, Dims dims, const Factors& factors);
/// A new operand from outside, in the image layout or in the plain one.
View inputView(DaqProgramBuilder& builder, const Dims& dims, bool asImage);
/// The same view of another operand of the same shape.
View withOperand(View view, OperandId operand);
/// The same view of other data, which takes its shape.
View withConstant(View view, Tensor data);
View reshape(View view, Dims dims);

/// An axis as one piece, or none if its size is 1.
Pieces wholeAxis(const Dims& dims, int64_t axis);
/// The value's own order, with the last axis on stored axis 3.
Layout plainLayout(const Dims& dims);
/// An NCHW value as NHWC.
Layout imageLayout(const Dims& dims);
/// The layout without the pieces of one axis.
Layout withoutAxis(Layout layout, int64_t axis);
/// The pieces of one axis, in stored order.
Pieces piecesOf(const Layout& layout, int64_t axis);
int64_t sizeOf(std::span<const Piece> pieces);
/// Whether the pieces are the whole axis and nothing else, in order.
bool isWholeAxis(std::span<const Piece> pieces, const Dims& dims, int64_t axis);

Factors factorsOf(const Layout& layout, const Dims& dims);
Factors factorsOf(const View& stored);
/// Splits the factors wherever one of `strides` falls inside one. False if one does not divide evenly there.
bool splitAt(Factors& factors, const Dims& strides);
/// Nothing if an axis of the value begins in the middle of a factor, as after reshaping 2x3 stored as 3x2 to 3x2.
std::optional<Layout> alignedLayout(const View& stored);

} // namespace opscope::convert
