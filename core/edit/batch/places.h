// Where the batch lies in each value of a model that was made for one size of it.
#pragma once

#include "base/progress.h"
#include "ops/node_view.h"

namespace opscope::rewrite {

/// The axis is `outer` runs of the whole batch, and each sample may take several positions in each run.
struct BatchPlace {
    int64_t axis = 0;
    SizeExpr outer = 1;

    bool operator==(const BatchPlace&) const = default;
};

/// By value; nothing for one that is the same for all samples.
using BatchPlaces = std::vector<std::optional<BatchPlace>>;

/// `graph` is sorted, and has its inferred types and constants at a batch of `size`. `inputs` has the axes at which
/// each input that counts samples may do so. A Reshape often leaves a choice, which the nodes after it settle. Throws
/// Error, naming a node, unless there is a place in every value at which the samples stay apart.
BatchPlaces findBatchPlaces(const Graph& graph, int64_t size, const std::map<ValueId, Dims>& inputs,
                            const Progress& progress);

/// The axis of an input without the batch that must grow with this axis of the node's output, if any.
std::optional<int64_t> axisToSpread(const NodeView& view, size_t input, size_t output, int64_t resultAxis);
/// What one sample has of a constant, as [runs, 1, rest]. Nothing unless all samples have the same.
std::optional<Tensor> sampleOfConstant(const Tensor& constant, const BatchPlace& place, int64_t size);

} // namespace opscope::rewrite
