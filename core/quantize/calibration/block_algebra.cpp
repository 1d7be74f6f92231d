#include "quantize/calibration/block_algebra.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>
#include <vector>

namespace opscope::quantize {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

/// Eigen's matrices are column-major, so this is the transpose.
template <typename Element>
auto transposeOf(MatrixSpan<Element> matrix) {
    using Plain = std::conditional_t<std::is_const_v<Element>, const MatrixXf, MatrixXf>;
    return Eigen::Map<Plain, 0, Eigen::OuterStride<>>(matrix.data, matrix.columns, matrix.rows, matrix.stride);
}

auto vectorOf(std::span<const float> elements) {
    return Eigen::Map<const VectorXf>(elements.data(), std::ssize(elements));
}

/// The matrix H for which a row of errors e in the weights costs e H e'.
MatrixXf errorCosts(const RoundingBlock& block) {
    const auto size = std::ssize(block.factors);
    MatrixXf costs = Eigen::Map<const MatrixXf>(block.products, size, size).selfadjointView<Eigen::Lower>();
    costs /= static_cast<float>(block.count);
    costs.noalias() -= vectorOf(block.shiftedMeans) * vectorOf(block.shiftedMeans).transpose();
    if (!block.means.empty())
        costs.noalias() += vectorOf(block.means) * vectorOf(block.means).transpose();
    costs = vectorOf(block.factors).asDiagonal() * costs * vectorOf(block.factors).asDiagonal();

    // The fewer the inputs, the less their correlations can be trusted.
    const auto damping = static_cast<float>(1e-3 + 0.03 * static_cast<double>(size) / block.count);
    costs.diagonal().array() += damping * costs.diagonal().mean();
    costs.diagonal() += vectorOf(block.noise);
    return costs;
}

/// Wiener's filter: where an input has little but its rounding noise to add to the others, its weight is best shrunk.
void allowForNoise(const Eigen::LLT<MatrixXf>& factored, const VectorXf& noise, MatrixXf& weights) {
    constexpr float notableShare = 0.1F;
    if ((noise.array() < notableShare * factored.matrixLLT().diagonal().array().square()).all())
        return;
    const MatrixXf shrinking = factored.solve(MatrixXf(noise.asDiagonal())).transpose();
    weights -= weights * shrinking;
}

/// From the last column to the first. `carried` says how much of each column's error each one before it takes up.
void roundColumns(const StepLimits& limits, const MatrixXf& carried, const VectorXf& zeroPoints, MatrixXf& weights) {
    constexpr Index panel = 32;
    MatrixXf errors = weights;
    const Index size = weights.cols();
    for (Index end = size; end > 0; end -= panel) {
        const Index start = std::max<Index>(end - panel, 0);
        if (end < size)
            weights.middleCols(start, end - start).noalias() +=
                errors.rightCols(size - end) * carried.block(end, start, size - end, end - start);
        for (Index column = end; column-- > start;) {
            auto steps = weights.col(column);
            const Index done = end - column - 1;
            steps.noalias() += errors.middleCols(column + 1, done) * carried.col(column).segment(column + 1, done);
            steps = (steps + zeroPoints).array().max(limits.lowest).min(limits.highest).rint();
            errors.col(column) -= steps - zeroPoints;
        }
    }
}

} // namespace

void addRowProducts(ConstMatrix rows, float* sums) {
    Eigen::Map<MatrixXf> square(sums, rows.rows, rows.rows);
    square.selfadjointView<Eigen::Lower>().rankUpdate(transposeOf(rows).transpose());
}

void multiply(ConstMatrix left, ConstMatrix right, MutableMatrix product) {
    transposeOf(product).noalias() = transposeOf(right) * transposeOf(left);
}

void roundToSteps(const StepLimits& limits, MutableMatrix weights) {
    for (Index row = 0; row < weights.rows; ++row) {
        const QuantParams grid = limits.grids[row % limits.grids.size()];
        Eigen::Map<Eigen::ArrayXf> steps(weights.data + row * weights.stride, weights.columns);
        steps = (steps / grid.scale + static_cast<float>(grid.zeroPoint)).max(limits.lowest).min(limits.highest).rint();
    }
}

void roundWithCompensation(const RoundingBlock& block, const StepLimits& limits, MutableMatrix weights) {
    const Index size = weights.columns;
    const MatrixXf costs = errorCosts(block);
    const float unit = costs.diagonal().mean();
    const bool isUsable = unit > 0 && std::isfinite(unit) && costs.allFinite();
    // The inputs that vary most are rounded first, while there are many left to make up for them.
    std::vector<Index> order(size);
    std::iota(order.begin(), order.end(), 0);
    if (isUsable)
        std::ranges::stable_sort(order, {}, [&](Index column) { return costs(column, column); });

    VectorXf scales(weights.rows);
    VectorXf zeroPoints(weights.rows);
    for (Index row = 0; row < weights.rows; ++row) {
        scales[row] = limits.grids[row % limits.grids.size()].scale;
        zeroPoints[row] = static_cast<float>(limits.grids[row % limits.grids.size()].zeroPoint);
    }
    MatrixXf sorted = transposeOf(weights)(order, Eigen::all).transpose();
    sorted.array().colwise() /= scales.array();

    MatrixXf carried = MatrixXf::Zero(size, size);
    if (isUsable) {
        if (const Eigen::LLT<MatrixXf> factored(MatrixXf(costs(order, order) / unit));
            factored.info() == Eigen::Success) {
            // Too few inputs would make any of them seem to add nothing.
            if (block.count >= 4.0 * static_cast<double>(size))
                allowForNoise(factored, vectorOf(block.noise)(order) / unit, sorted);
            carried = factored.matrixL();
            carried *= factored.matrixLLT().diagonal().cwiseInverse().asDiagonal();
        }
    }
    roundColumns(limits, carried, zeroPoints, sorted);
    transposeOf(weights)(order, Eigen::all) = sorted.transpose();
}

} // namespace opscope::quantize
