// What follows for sizes that an operator broadcasts, or needs to be equal.
#pragma once

#include "ops/node_view.h"

namespace opscope {

/// Nothing if the shapes cannot fit.
std::optional<Shape> broadcastShapes(const Shape& first, const Shape& second);
/// Of all the node's inputs. Nothing too if a rank is unknown.
std::optional<Shape> broadcastInputs(const NodeView& view);
/// A Concat's result. Nothing if a rank is unknown or the inputs do not fit.
std::optional<Shape> joinedShape(const NodeView& view);
/// The more telling of two sizes that are equal whenever the node runs; the first where that is a tie.
const Dim& equalDim(const Dim& first, const Dim& second);

} // namespace opscope
