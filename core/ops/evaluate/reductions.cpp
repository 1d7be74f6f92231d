// Reductions, running sums and matrix products.

#include "ir/tensor_moves.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"
#include "ops/readers/reduce.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

enum class Reduction { Sum, Mean, Product, Max, Min, SumOfSquares, L1, L2 };

/// The tensor with the given axes last, so that what is reduced together lies together; and how much that is.
std::pair<Tensor, int64_t> inRows(const Tensor& tensor, const Dims& axes) {
    Dims order = axesFrom(0, std::ssize(tensor.dims()));
    std::ranges::stable_partition(order, [&](int64_t axis) { return std::ranges::count(axes, axis) == 0; });
    Dims reducedSizes;
    for (const int64_t axis : axes)
        reducedSizes.push_back(tensor.dims()[axis]);
    return {transposed(tensor, order), elementCount(reducedSizes)};
}

// Integer sums and products wrap.
int64_t plus(int64_t first, int64_t second) {
    return static_cast<int64_t>(static_cast<uint64_t>(first) + static_cast<uint64_t>(second));
}

int64_t times(int64_t first, int64_t second) {
    return static_cast<int64_t>(static_cast<uint64_t>(first) * static_cast<uint64_t>(second));
}

double plus(double first, double second) {
    return first + second;
}

double times(double first, double second) {
    return first * second;
}

template <typename Number>
Number step(Reduction reduction, Number total, Number next) {
    switch (reduction) {
    case Reduction::Product:
        return times(total, next);
    case Reduction::Max:
        return next > total || std::isnan(next) ? next : total;
    case Reduction::Min:
        return next < total || std::isnan(next) ? next : total;
    case Reduction::SumOfSquares:
    case Reduction::L2:
        return plus(total, times(next, next));
    case Reduction::L1:
        return plus(total, times(next, Number(next < 0 ? -1 : 1)));
    default:
        return plus(total, next);
    }
}

template <typename Number>
Number reduced(Reduction reduction, ElementType type, std::span<const Number> row) {
    // A runtime sums a short row in order, and rounds each time. A long one it sums in lanes, whose number varies.
    constexpr size_t longestInOrder = 7;
    const bool rounds = type == ElementType::Float32 && row.size() <= longestInOrder;
    const bool selects = reduction == Reduction::Max || reduction == Reduction::Min;
    Number total = selects ? row[0] : Number(reduction == Reduction::Product);
    for (const Number next : row) {
        total = step(reduction, total, next);
        total = rounds ? static_cast<Number>(static_cast<float>(total)) : total;
    }
    if (reduction == Reduction::Mean)
        return total / static_cast<Number>(row.size());
    return reduction == Reduction::L2 ? static_cast<Number>(std::sqrt(std::max<Number>(total, 0))) : total;
}

/// A recipe that calls `compute(numbers, result)` with the elements as doubles or as integers, by their type.
template <typename Compute>
Tensor computedFrom(const Tensor& source, ElementType type, Dims dims, Compute compute) {
    return Tensor::deferred(type, std::move(dims), [=](std::span<char> into) {
        if (isFloating(source.type()))
            compute(source.doubles(), into.data());
        else
            compute(source.ints(), into.data());
    });
}

bool isComputable(const Tensor& tensor) {
    return canCompute(tensor.type()) && tensor.count() > 0;
}

Results reduceBy(const Evaluation& call, Reduction reduction) {
    if (!isComputable(call[0]) || hasNaN(call[0]))
        return {};
    const auto [rows, length] = inRows(call[0], readReduce(call).axes);
    const ElementType type = call[0].type();
    const auto compute = [type, reduction, length = length](const auto& numbers, char* result) {
        for (int64_t row = 0; row < std::ssize(numbers) / length; ++row)
            store(type, result, row, reduced(reduction, type, std::span(numbers).subspan(row * length, length)));
    };
    return {computedFrom(rows, type, {rows.count() / length}, compute).reshaped(call.resultDims())};
}

template <Reduction Kind>
Results reduce(const Evaluation& call) {
    return reduceBy(call, Kind);
}

Results runningSum(const Evaluation& call) {
    if (!isComputable(call[0]))
        return {};
    const ElementType type = call[0].type();
    const int64_t axis = checkedAxis(call[1].reshaped({}).ints()[0], call.rank());
    const int64_t size = call[0].dims()[axis];
    const int64_t stride = stridesOf(call[0].dims())[axis];
    const bool excludes = call.node.intOr("exclusive", 0) != 0;
    const bool reverses = call.node.intOr("reverse", 0) != 0;
    const auto compute = [=]<typename Number>(const std::vector<Number>& numbers, char* result) {
        for (int64_t line = 0; line < std::ssize(numbers) / size; ++line) {
            Number total = 0;
            for (int64_t i = 0; i < size; ++i) {
                const int64_t place = (line / stride * size + (reverses ? size - 1 - i : i)) * stride + line % stride;
                const Number before = std::exchange(total, plus(total, numbers[place]));
                // ONNX Runtime rounds each sum before it goes on, which a Floor after it can show.
                if (type == ElementType::Float32)
                    total = static_cast<Number>(static_cast<float>(total));
                store(type, result, place, excludes ? before : total);
            }
        }
    };
    return {computedFrom(call[0], type, call[0].dims(), compute)};
}

/// Exporters leave products of constants in rotary embeddings and low-rank weights.
Results matrixProduct(const Evaluation& call) {
    constexpr int64_t maxMultiplications = int64_t(1) << 28;
    const ElementType type = call[0].type();
    if (!isFloating(type) || !isComputable(call[0]) || call.rank() < 2 || call[1].dims().size() < 2)
        return {};
    const Dims dims = call.resultDims();
    const int64_t depth = call[0].dims().back();
    if (elementCount({elementCount(dims), depth}) > maxMultiplications)
        return {};
    const int64_t rows = dims.end()[-2];
    const int64_t columns = dims.back();
    const auto batched = [&](const Tensor& matrix, int64_t height, int64_t width) {
        Dims full(dims.begin(), dims.end() - 2);
        full.insert(full.end(), {height, width});
        return stretched(matrix, full);
    };
    auto recipe = [=, first = batched(call[0], rows, depth), second = batched(call[1], depth, columns)](auto into) {
        const std::vector<double> left = first.doubles();
        const std::vector<double> right = second.doubles();
        for (int64_t i = 0, count = elementCount(dims); i < count; ++i) {
            const int64_t row = i / columns;
            double total = 0;
            for (int64_t k = 0; k < depth; ++k)
                total += left[row * depth + k] * right[(row / rows * depth + k) * columns + i % columns];
            store(type, into.data(), i, total);
        }
    };
    return {Tensor::deferred(type, dims, std::move(recipe))};
}

} // namespace

Evaluators reductionEvaluators() {
    return {
        {"CumSum", {runningSum, 1}},
        {"MatMul", {matrixProduct}},
        {"ReduceL1", {reduce<Reduction::L1>, 1}},
        {"ReduceL2", {reduce<Reduction::L2>, 1}},
        {"ReduceMax", {reduce<Reduction::Max>, 1}},
        {"ReduceMean", {reduce<Reduction::Mean>, 1}},
        {"ReduceMin", {reduce<Reduction::Min>, 1}},
        {"ReduceProd", {reduce<Reduction::Product>, 1}},
        {"ReduceSum", {reduce<Reduction::Sum>, 1}},
        {"ReduceSumSquare", {reduce<Reduction::SumOfSquares>, 1}},
    };
}

} // namespace opscope
