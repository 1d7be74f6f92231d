// Reducing a view along some of its axes.

#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/mapped.h"
#include "ir/tensor_moves.h"
#include "ops/node_view.h"

#include <algorithm>
#include <numeric>

namespace opscope::convert {
namespace {

/// Each takes two layers. A longer axis is multiplied by halves.
constexpr int64_t maxFactorsInOrder = 64;

/// The order of the elements along a reduced axis does not matter, so its pieces are renumbered in stored order.
View withReducedAxesInStoredOrder(DaqProgramBuilder& builder, OperandId operand, Dims dims, Layout layout,
                                  const std::vector<int64_t>& axes) {
    for (const int64_t axis : axes) {
        dims[axis] = 1;
        for (size_t stored = 4; stored-- > 0;) {
            for (size_t index = layout[stored].size(); index-- > 0;) {
                Piece& piece = layout[stored][index];
                if (piece.axis == axis)
                    piece.step = std::exchange(dims[axis], dims[axis] * piece.size);
            }
        }
    }
    return storedView(builder, operand, std::move(dims), layout);
}

/// Another order of the factors could overflow where that of ONNX's reference does not.
View multiplyInOrder(const View& x, int64_t axis) {
    View product = takeRange(x, axis, {0, 1});
    for (int64_t position = 1; position < x.dims[axis]; ++position)
        product = product * takeRange(x, axis, {position, 1});
    return product;
}

/// Combines the two halves of an axis until one position is left.
View reduceByHalves(LayerType type, View x, int64_t axis) {
    std::vector<View> leftOver;
    while (x.dims[axis] > 1) {
        const int64_t size = x.dims[axis];
        // The halves of a maximum may overlap.
        const int64_t half = type == LayerType::Maximum ? (size + 1) / 2 : size / 2;
        if (2 * half < size)
            leftOver.push_back(takeRange(x, axis, {half, 1}));
        const View first = takeRange(x, axis, {0, half});
        x = combine(type, first, takeRange(x, axis, {size - half, half}));
    }
    for (const View& position : leftOver)
        x = combine(type, x, position);
    return x;
}

/// A recipe for the sums of a constant along the axes, times `factor`.
View sumConstant(const View& x, const std::vector<int64_t>& axes, double factor) {
    Dims dims = x.dims;
    std::vector<int64_t> order = axesFrom(0, x.rank());
    for (const int64_t axis : axes) {
        dims[axis] = 1;
        std::erase(order, axis);
        order.push_back(axis);
    }
    const Tensor rows = transposed(*x.constant, order);
    const Tensor data = Tensor::deferredFloats(dims, [rows, factor](std::span<float> into) {
        const std::vector<float> values = rows.floats();
        const int64_t length = std::ssize(values) / std::ssize(into);
        for (int64_t row = 0; row < std::ssize(into); ++row) {
            const auto first = values.begin() + row * length;
            into[row] = static_cast<float>(std::accumulate(first, first + length, 0.0) * factor);
        }
    });
    View sums = withConstant(x, data);
    sums.quantization.reset();
    return sums;
}

} // namespace

View reduce(Reduction kind, View x, const std::vector<int64_t>& axes) {
    DaqProgramBuilder& builder = *x.builder;
    const auto isReduced = [&](const Piece& piece) { return std::ranges::find(axes, piece.axis) != axes.end(); };
    const bool adds = kind == Reduction::Sum || kind == Reduction::Mean;
    const int64_t count = elementCount(mapped(axes, [&](int64_t axis) { return x.dims[axis]; }));
    if (count == 1)
        return x;
    if (adds && x.constant && x.recipeSteps < maxRecipeSteps)
        return sumConstant(x, axes, kind == Reduction::Mean ? 1.0 / static_cast<double>(count) : 1.0);

    if (kind == Reduction::Product) {
        for (const int64_t axis : axes)
            x = x.dims[axis] <= maxFactorsInOrder ? multiplyInOrder(x, axis) : reduceByHalves(LayerType::Mul, x, axis);
        return x;
    }

    Layout layout = layoutOf(x);
    OperandId operand = store(x, layout);
    std::array<daq::WindowAxis, 2> window;
    for (size_t side = 0; side < 2; ++side) {
        for (Pieces& pile = layout[side + 1]; !pile.empty() && isReduced(pile.back()); pile.pop_back())
            window[side].kernel *= pile.back().size;
        window[side].stride = layout[side + 1].empty() ? 1 : window[side].kernel;
    }
    const int64_t cells = window[0].kernel * window[1].kernel;
    // An average rounds even a sum of whole numbers.
    const bool keepsSum = adds && builder.hazards().showsRounding;
    if (cells > 1 && keepsSum) {
        const OperandId ones = builder.filled(1, {1, window[0].kernel, window[1].kernel, builder.shape(operand)[3]});
        operand = builder.convolveDepthwise(operand, ones, window[0], window[1]);
    } else if (cells > 1) {
        operand = builder.pool(adds ? LayerType::AveragePool2d : LayerType::MaxPool2d, operand, window[0], window[1]);
    }
    if (adds && !layout[3].empty() && std::ranges::all_of(layout[3], isReduced)) {
        const OperandId ones = builder.filled(1, {sizeOf(layout[3])});
        operand = builder.rank(operand) <= 2 ? builder.fullyConnected(operand, ones)
                                             : builder.convolve(operand, ones, {}, {});
        layout[3].clear();
    }

    x = withReducedAxesInStoredOrder(builder, operand, x.dims, layout, axes);
    for (const int64_t axis : axes)
        x = reduceByHalves(adds ? LayerType::Add : LayerType::Maximum, std::move(x), axis);
    if (!adds)
        return x;
    const int64_t divisor = kind == Reduction::Mean ? count : 1;
    if (keepsSum)
        return x / scalar(x, static_cast<float>(divisor));
    return x * static_cast<float>(static_cast<double>(cells) / static_cast<double>(divisor));
}

} // namespace opscope::convert
