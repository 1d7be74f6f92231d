// Where the function of a node is not flat. An input beyond that part may be clipped without any effect.
#pragma once

#include "ir/model.h"

namespace opscope {

/// The lowest and the highest number; either may be infinite.
using Interval = std::pair<float, float>;

/// The bounds of a Relu, or of a Clip that has constant ones.
std::optional<Interval> clampBounds(const Graph& graph, const Node& node);
/// For the input at this place.
Interval slopedPart(const Graph& graph, const Node& node, size_t place);

} // namespace opscope
