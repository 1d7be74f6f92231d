// MatMul and Gemm.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"
#include "formats/mapped.h"
#include "ir/tensor_moves.h"

#include <algorithm>

namespace opscope::convert {
namespace {

constexpr int64_t maxProducts = 4096;
/// Up to this many rows, a computed matrix is transposed by multiplying with an identity matrix.
constexpr int64_t largestIdentity = 512;

View transposeLast(const View& x) {
    std::vector<int64_t> order = axesFrom(0, x.rank());
    std::swap(order[x.rank() - 2], order[x.rank() - 1]);
    return transpose(x, order);
}

OperandId identityMatrix(DaqProgramBuilder& builder, int64_t size) {
    return builder.constant(Tensor::deferredFloats({size, size}, [size](std::span<float> into) {
        for (int64_t cell = 0; cell < std::ssize(into); ++cell)
            into[cell] = cell % (size + 1) == 0 ? 1 : 0;
    }));
}

/// A matrix as FULLY_CONNECTED takes its weights, with the columns in the given order.
OperandId storeWeights(View matrix, const Pieces& columns) {
    DaqProgramBuilder& builder = *matrix.builder;
    const Pieces rows = wholeAxis(matrix.dims, 0);
    // One layer, where moving the elements would take one for each column.
    if (!matrix.constant && !columns.empty() && !rows.empty() && matrix.dims[0] <= largestIdentity &&
        !builder.avoidsZeroWeights() && layoutOf(matrix)[3] == rows) {
        builder.noteZeroWeights();
        return builder.fullyConnected(identityMatrix(builder, matrix.dims[0]),
                                      store(matrix, {Pieces(), Pieces(), columns, rows}));
    }
    return store(matrix, {Pieces(), Pieces(), rows, columns});
}

/// Each row of `x` [rows, K] times each row of `weights` [units, K]. The weights follow the order in which K lies.
View multiplyRows(View x, const View& weights) {
    DaqProgramBuilder& builder = *x.builder;
    const Dims dims = {x.dims[0], weights.dims[0]};
    Layout layout = layoutOf(x);
    // L7: FULLY_CONNECTED takes the first stored axis as its rows and flattens the others.
    const auto rowAxis = [&] { return 4 - std::max(builder.rank(x.operand), 2); };
    const auto fitsFullyConnected = [&] { return layout[rowAxis()] == piecesOf(layout, 0); };
    if (!fitsFullyConnected())
        layout = moveToChannels(x, 1);
    builder.fixShape(x.operand);

    const Pieces columns = piecesOf(layout, 1);
    // A 1x1 convolution applies the matrix wherever the rows lie, but computed weights are dear to bring into its
    // shape.
    if (fitsFullyConnected() || !weights.constant) {
        const OperandId rows = fitsFullyConnected()
                                   ? x.operand
                                   : builder.withRank(store(x, {Pieces(), Pieces(), piecesOf(layout, 0), columns}), 2);
        return storedView(builder, builder.fullyConnected(rows, storeWeights(weights, columns)), dims,
                          Layout{Pieces(), Pieces(), piecesOf(layout, 0), wholeAxis(dims, 1)});
    }
    const OperandId kernel = store(weights, {wholeAxis(weights.dims, 0), Pieces(), Pieces(), columns});
    layout[3] = wholeAxis(dims, 1);
    return storedView(builder, builder.convolve(x.operand, kernel, {}, {}), dims, layout);
}

Dims batchOf(const View& matrices) {
    return {matrices.dims.begin(), matrices.dims.end() - 2};
}

/// For each product, which of an operand's matrices takes part in it.
Dims itemsOf(const View& matrices, const Dims& batch) {
    const Dims own = batchOf(matrices);
    return broadcastTo(Tensor::fromInts(own, axesFrom(0, elementCount(own))), batch).ints();
}

/// The matrices as [count, rows, columns], stored so that taking one is a single slice.
View stacked(const View& matrices) {
    View stack = reshape(matrices, {elementCount(batchOf(matrices)), matrices.dims.end()[-2], matrices.dims.back()});
    if (!stack.constant)
        layoutOf(stack);
    return stack;
}

View matrixAt(const View& stack, int64_t index) {
    return reshape(takeRange(stack, 0, {index, 1}), {stack.dims[1], stack.dims[2]});
}

/// Both have the same rank, at least 2.
View multiplyMatrices(const View& first, const View& second) {
    const std::optional<Dims> batch = broadcastDims(batchOf(first), batchOf(second));
    const int64_t depth = first.dims.back();
    if (!batch || depth != second.dims.end()[-2])
        throw Refusal("shapes-do-not-multiply",
                      fill(Text::tr("Its inputs of shapes %1 and %2 cannot be multiplied."), first.dims, second.dims));
    if (first.constant && !second.constant)
        return transposeLast(multiplyMatrices(transposeLast(second), transposeLast(first)));

    Dims dims = *batch;
    dims.insert(dims.end(), {first.dims.end()[-2], second.dims.back()});
    const View weights = stacked(transposeLast(second));
    if (weights.dims[0] == 1)
        return reshape(multiplyRows(reshape(first, {elementCount(first.dims) / depth, depth}), matrixAt(weights, 0)),
                       dims);

    const int64_t count = elementCount(*batch);
    if (count > maxProducts)
        throw Refusal("too-many-products",
                      fill(Text::tr("Each of its %1 matrix products takes layers of its own, and the limit is %2."),
                           count, maxProducts),
                      cutRemedy());
    const View rows = stacked(first);
    const Dims lefts = itemsOf(first, *batch);
    const Dims rights = itemsOf(second, *batch);
    std::vector<View> products = mapped(axesFrom(0, count), [&](int64_t item) {
        const View left = matrixAt(rows, lefts[item]);
        return withLeadingOnes(multiplyRows(left, matrixAt(weights, rights[item])), 3);
    });
    return reshape(concat(std::move(products), 0), dims);
}

void lowerMatMul(LoweringContext& call) {
    const View first = call.input(0);
    View second = call.input(1);
    if (second.rank() == 1)
        second = reshape(second, {second.dims[0], 1});
    const int64_t rank = std::max<int64_t>({first.rank(), second.rank(), 2});
    const Dims dims = call.outputDims();
    call.set(reshape(multiplyMatrices(withLeadingOnes(first, rank), withLeadingOnes(second, rank)), dims));
}

View gemmOperand(const LoweringContext& call, size_t index, const char* transposes) {
    const View matrix = call.input(index);
    if (matrix.rank() != 2)
        throw Refusal("not-a-matrix", fill(Text::tr("Its input of shape %1 is not a matrix."), matrix.dims));
    return call.node.intOr(transposes, 0) != 0 ? transposeLast(matrix) : matrix;
}

void lowerGemm(LoweringContext& call) {
    const View first = gemmOperand(call, 0, "transA");
    const View product = multiplyMatrices(first, gemmOperand(call, 1, "transB")) * call.node.floatOr("alpha", 1);
    const float beta = call.node.floatOr("beta", 1);
    call.set(call.has(2) && beta != 0 ? product + call.input(2) * beta : product);
}

} // namespace

Operators matrixOperators() {
    return {
        {"Gemm", lowerGemm},
        {"MatMul", lowerMatMul,
         QT_TRANSLATE_NOOP("opscope::Text",
                           "A batch of right-hand matrices needs API level 28, and holds at most 4096.")},
    };
}

} // namespace opscope::convert
