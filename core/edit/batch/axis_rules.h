// Which operators keep the positions along an axis apart, as samples must be, and where the axis then lies.
#pragma once

#include "ops/node_view.h"

namespace opscope::rewrite {

/// The axis of the output whose positions each follow from the same position along this axis of the input, provided
/// that the two are as long. Nothing if the node mixes them, is unknown, or has settings that are computed. A Reshape
/// has none, and Flatten, Squeeze and Unsqueeze give the axis that they make of it if they are left alone.
/// A GatherND that indexes a first axis of 1 keeps it only once that is one of its `batch_dims`.
std::optional<int64_t> axisAfter(const NodeView& view, size_t input, int64_t axis, size_t output);

/// Whether an axis of size 1 of any input serves every position along that of the result.
bool stretchesInputs(const Node& node);

} // namespace opscope::rewrite
