// Matrix products: FULLY_CONNECTED where one side is a constant matrix, and otherwise BATCH_MATMUL.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/context.h"
#include "formats/tflite/lowering/frame.h"
#include "formats/tflite/lowering/movement.h"

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

Dims batchOf(const View& view) {
    return {view.dims.begin(), view.dims.end() - 2};
}

Dims withMatrix(Dims batch, int64_t rows, int64_t columns) {
    batch.insert(batch.end(), {rows, columns});
    return batch;
}

View withBatch(const View& view, const Dims& batch) {
    return reshaped(view, withMatrix(batch, view.dims[view.rank() - 2], view.dims.back()));
}

View flipped(const View& view) {
    Dims order = axesFrom(0, view.rank());
    std::swap(order[view.rank() - 2], order.back());
    return transposed(view, order);
}

bool isConstantMatrix(const View& view) {
    return view.isConstant() && elementCount(batchOf(view)) == 1;
}

/// `weights` are [out, in]. They take the order in which the inputs lie, so a flattened image does not move.
View fullyConnected(const View& data, const View& weights) {
    const int64_t last = data.rank() - 1;
    const Layout shuffle = shuffleOf(data, last);
    const View x = shuffled(data, last, shuffle);
    const Frame frame = Frame::along(x, last, Last);
    Dims dims = x.dims;
    dims.back() = weights.dims[0];
    const ValueId result =
        x.builder->add("FULLY_CONNECTED", {frame.store(x), plain(shuffled(weights, 1, shuffle)), noId},
                       {ElementType::Float32, frame.shapeFor(dims)}, {{"keep_num_dims", int64_t{frame.rank() != 2}}});
    return frame.view(result, dims);
}

/// XNNPACK takes a right side that lies either way, but not a left one.
View batchProduct(const View& a, const View& b) {
    const std::vector<Run> runs = runsOf(b).value_or(std::vector<Run>());
    const auto innermost = std::ranges::min_element(runs, {}, &Run::stride);
    const bool isFlipped = !b.isConstant() && innermost != runs.end() && innermost->axis == b.rank() - 2;
    const Dims dims = withMatrix(broadcastDims(batchOf(a), batchOf(b)).value(), a.dims[a.rank() - 2], b.dims.back());
    return viewOf(*a.builder, a.builder->add("BATCH_MATMUL", {plain(a), plain(isFlipped ? flipped(b) : b)},
                                             {ElementType::Float32, dims}, {{"adj_y", int64_t{isFlipped}}}));
}

/// Both have the rank of the result, whose leading sizes are `batch`. Returns its elements under any shape.
View productOfStacks(View a, View b, const Dims& batch) {
    if (isConstantMatrix(b))
        return fullyConnected(a, flipped(withBatch(b, {})));
    if (isConstantMatrix(a))
        return flipped(fullyConnected(flipped(b), withBatch(a, {})));
    if (elementCount(batchOf(b)) == 1 && elementCount(batch) > 1)
        return batchProduct(reshaped(a, {1, a.count() / a.dims.back(), a.dims.back()}), withBatch(b, {1}));
    // The GPU folds the leading axes into one, and so cannot stretch them.
    const bool isDeep = a.rank() > maxPortableRank;
    if (batchOf(a) != batchOf(b) && (isDeep || a.builder->isFor(Delegate::Gpu))) {
        a = broadcast(a, withMatrix(batch, a.dims[a.rank() - 2], a.dims.back()));
        b = broadcast(b, withMatrix(batch, b.dims[b.rank() - 2], b.dims.back()));
    }
    if (isDeep) {
        a = withBatch(a, {1, elementCount(batch)});
        b = withBatch(b, {1, elementCount(batch)});
    }
    if (a.isConstant() && !b.isConstant())
        return flipped(batchProduct(flipped(b), flipped(a)));
    return batchProduct(a, b);
}

} // namespace

View matrixProduct(const View& a, const View& b) {
    const int64_t rank = std::max<int64_t>({requireFloat(a).rank(), requireFloat(b).rank(), 2});
    const View left = withRank(a, rank);
    const View right = withRank(b.rank() == 1 ? reshaped(b, {b.dims[0], 1}) : b, rank);
    const std::optional<Dims> batch = broadcastDims(batchOf(left), batchOf(right));
    if (!batch || left.dims.back() != right.dims[rank - 2])
        throw Error(Text::tr("The shapes %1 and %2 cannot be multiplied."), a.dims, b.dims);
    Dims dims = *batch;
    if (a.rank() > 1)
        dims.push_back(left.dims[rank - 2]);
    if (b.rank() > 1)
        dims.push_back(right.dims.back());
    return reshaped(productOfStacks(left, right, *batch), dims);
}

} // namespace opscope::tflite::lowering
