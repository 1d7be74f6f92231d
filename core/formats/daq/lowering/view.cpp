#include "formats/daq/lowering/view.h"

#include <algorithm>

namespace opscope::convert {
namespace {

/// Joins it to the factor before if the two count as one.
void appendFactor(std::vector<Factor>& factors, Factor next) {
    if (!factors.empty() && factors.back().stride == next.size * next.stride)
        factors.back() = {factors.back().size * next.size, next.stride};
    else
        factors.push_back(next);
}

} // namespace

View constantView(DaqProgramBuilder& builder, Tensor data, std::optional<QuantParams> quantization) {
    requireSize(data.dims());
    return {.builder = &builder, .dims = data.dims(), .constant = std::move(data), .quantization = quantization};
}

View storedView(DaqProgramBuilder& builder, OperandId operand, Dims dims, const Layout& layout) {
    const Factors factors = factorsOf(layout, dims);
    return storedView(builder, operand, std::move(dims), factors);
}

View storedView(DaqProgramBuilder& builder, OperandId operand, Dims dims, const Factors& factors) {
    View view{&builder, std::move(dims), operand};
    for (const auto& pile : factors) {
        for (const Factor& factor : pile)
            appendFactor(view.order, factor);
    }
    // Only a flat order fits every shape that another reader of the operand might choose.
    if (view.order.size() > 1)
        builder.fixSplits(operand);
    return view;
}

View inputView(DaqProgramBuilder& builder, const Dims& dims, bool asImage) {
    const Layout layout = asImage ? imageLayout(dims) : plainLayout(dims);
    Dims shape;
    for (size_t axis = 4 - std::clamp<size_t>(dims.size(), 1, 4); axis < 4; ++axis)
        shape.push_back(sizeOf(layout[axis]));
    // A rank-4 port has its shape fixed by the public interface.
    return storedView(builder, builder.input(shape, dims.size() != 4), dims, layout);
}

View withOperand(View view, OperandId operand) {
    view.operand = operand;
    return view;
}

View withConstant(View view, Tensor data) {
    requireSize(data.dims());
    ++view.recipeSteps;
    view.dims = data.dims();
    view.constant = std::move(data);
    return view;
}

View reshape(View view, Dims dims) {
    if (elementCount(dims) != elementCount(view.dims))
        throw Refusal("shape-does-not-fit",
                      fill(Text::tr("An input of shape %1 does not fit where %2 is needed."), view.dims, dims));
    if (view.constant)
        view.constant = view.constant->reshaped(dims);
    view.dims = std::move(dims);
    return view;
}

Pieces wholeAxis(const Dims& dims, int64_t axis) {
    return dims[axis] == 1 ? Pieces() : Pieces{{axis, dims[axis], 1}};
}

Layout plainLayout(const Dims& dims) {
    Layout layout;
    for (int64_t axis = 0; axis < std::ssize(dims); ++axis) {
        if (dims[axis] != 1)
            layout[std::max<int64_t>(axis + 4 - std::ssize(dims), 0)].push_back({axis, dims[axis], 1});
    }
    return layout;
}

Layout imageLayout(const Dims& dims) {
    return {wholeAxis(dims, 0), wholeAxis(dims, 2), wholeAxis(dims, 3), wholeAxis(dims, 1)};
}

Layout withoutAxis(Layout layout, int64_t axis) {
    for (Pieces& pieces : layout)
        std::erase_if(pieces, [axis](const Piece& piece) { return piece.axis == axis; });
    return layout;
}

Pieces piecesOf(const Layout& layout, int64_t axis) {
    Pieces pieces;
    for (const Pieces& pile : layout)
        std::ranges::copy_if(pile, std::back_inserter(pieces),
                             [axis](const Piece& piece) { return piece.axis == axis; });
    return pieces;
}

int64_t sizeOf(std::span<const Piece> pieces) {
    int64_t size = 1;
    for (const Piece& piece : pieces)
        size *= piece.size;
    return size;
}

bool isWholeAxis(std::span<const Piece> pieces, const Dims& dims, int64_t axis) {
    int64_t left = dims[axis];
    for (const Piece& piece : pieces) {
        if (piece.axis != axis || piece.size * piece.step != left)
            return false;
        left = piece.step;
    }
    return left == 1;
}

Factors factorsOf(const Layout& layout, const Dims& dims) {
    const Dims strides = stridesOf(dims);
    Factors factors;
    for (size_t axis = 0; axis < 4; ++axis) {
        for (const Piece& piece : layout[axis])
            appendFactor(factors[axis], {piece.size, piece.step * strides[piece.axis]});
    }
    return factors;
}

Factors factorsOf(const View& stored) {
    const Dims shape = stored.builder->shape(stored.operand);
    Factors factors;
    auto next = stored.order.begin();
    Factor rest;
    for (size_t axis = 0; axis < 4; ++axis) {
        for (int64_t room = shape[axis]; room > 1;) {
            if (rest.size == 1)
                rest = *next++;
            const int64_t size = std::min(room, rest.size);
            rest.size /= size;
            room /= size;
            factors[axis].push_back({size, rest.stride * rest.size});
        }
    }
    return factors;
}

bool splitAt(Factors& factors, const Dims& strides) {
    for (auto& pile : factors) {
        for (const int64_t stride : strides) {
            const auto inside = std::ranges::find_if(pile, [stride](const Factor& factor) {
                return factor.stride < stride && stride < factor.stride * factor.size;
            });
            if (inside == pile.end())
                continue;
            const Factor whole = *inside;
            if (stride % whole.stride != 0 || whole.stride * whole.size % stride != 0)
                return false;
            inside->size = stride / whole.stride;
            pile.insert(inside, {whole.stride * whole.size / stride, stride});
        }
    }
    return true;
}

std::optional<Layout> alignedLayout(const View& stored) {
    const Dims strides = stridesOf(stored.dims);
    Factors factors = factorsOf(stored);
    if (!splitAt(factors, strides))
        return std::nullopt;
    Layout layout;
    for (size_t place = 0; place < 4; ++place) {
        for (const Factor& factor : factors[place]) {
            int64_t axis = 0;
            while (strides[axis] > factor.stride)
                ++axis;
            layout[place].push_back({axis, factor.size, factor.stride / strides[axis]});
        }
    }
    return layout;
}

} // namespace opscope::convert
