// What follows for sizes that an operator broadcasts, or needs to be equal.
#pragma once

#include "ops/node_view.h"

namespace opscope {

/// Nothing if the shapes cannot fit.
std::optional<Shape> broadcastShapes(const Shape& first, const Shape& second);
/// The more telling of two sizes that are equal whenever the node runs; the first where that is a tie.
const Dim& equalDim(const Dim& first, const Dim& second);

} // namespace opscope
