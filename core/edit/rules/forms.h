// What one family of rules lends to another, and to the move between opsets.
#pragma once

#include "edit/rule.h"
#include "ops/readers/pad.h"

#include <array>

namespace opscope::rewrite {

/// The operator as ONNX defines it by others, or as one of the forms below where ONNX's formula is not exact.
bool expandFunction(GraphBuilder& context, const Node& node);
bool hardSwishByHardSigmoid(GraphBuilder& context, const Node& node);
bool expandGelu(GraphBuilder& context, const Node& node);
bool expandCelu(GraphBuilder& context, const Node& node);
bool expandSoftplus(GraphBuilder& context, const Node& node);
bool expandLogSumExp(GraphBuilder& context, const Node& node);
bool expandLayerNorm(GraphBuilder& context, const Node& node);
bool expandGroupNorm(GraphBuilder& context, const Node& node);
bool expandMeanVarianceNorm(GraphBuilder& context, const Node& node);
/// For the experimental operators of ONNX's domain, such as ImageScaler.
bool expandForerunner(GraphBuilder& context, const Node& node);

/// The form in float32, for a node of half precision. Kernels keep their sums so, since those of half precision
/// overflow from 65,504 on.
bool inFloat32(GraphBuilder& context, const Node& node, bool (*form)(GraphBuilder&, const Node&));
template <auto form>
bool withWideSums(GraphBuilder& context, const Node& node) {
    return inFloat32(context, node, form);
}

/// Clip's lower and upper bound. An omitted one is the last finite number, and noId for integers.
std::array<ValueId, 2> clipBounds(GraphBuilder& context, const Node& clip);

/// Whether it has one output and uses the stored statistics, one for each channel.
bool isPlainBatchNorm(const Node& node);
/// The factor and the shift that a plain batch norm applies, each with an element for every channel.
std::pair<ValueId, ValueId> batchNormTerms(GraphBuilder& context, const Node& node);

/// As many axes as every accelerator takes.
constexpr size_t maxMobileAxes = 4;
/// The elements of `x`, seen under `sizes`, as a Transpose would order them, under a shape of no more axes than that.
ValueId permuteInFewAxes(RewriteContext& context, ValueId x, const Dims& sizes, const Dims& order);

/// The length of each output of a Split along its axis.
Dims splitLengths(const GraphBuilder& context, const Node& split);
/// Gives a Resize with `axes` its scales or sizes for all axes instead.
void resizeAllAxes(GraphBuilder& context, Node& resize);

/// What a Pad adds, if the pads of a window could.
std::optional<Padding> spatialPadding(const RewriteContext& context, const Node& pad);
/// Whether an average has `count_include_pad` and a last window that may reach beyond the padding.
bool countsCellsBeyondPads(const GraphBuilder& context, const Node& pool);
/// Whether `ceil_mode` may give a last window that starts in the padding, which runtimes leave out.
bool mayStartWindowInPadding(const GraphBuilder& context, const Node& pool);
/// Rids a pool of `ceil_mode` and of windows beyond its padding, so that it means the same in every opset.
void roundDown(GraphBuilder& context, Node& pool);

} // namespace opscope::rewrite
