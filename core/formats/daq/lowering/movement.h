// Operations that move a value's elements without computing, in terms of the value's own axes.
#pragma once

#include "formats/daq/lowering/picks.h"
#include "formats/daq/lowering/view.h"

namespace opscope::convert {

/// Result axis i is axis `order[i]`.
View transpose(View x, const std::vector<int64_t>& order);
/// With leading axes of size 1 up to `rank`.
View withLeadingOnes(View x, int64_t rank);
/// A vector, shaped to broadcast along one axis of a value of this rank.
View alongAxis(View vector, int64_t axis, int64_t rank);
View take(View x, int64_t axis, const Positions& positions, float filler = 0);
View takeRange(View x, int64_t axis, Range range);
View concat(std::vector<View> parts, int64_t axis);
/// Stretches axes of size 1. Each goes to the stored axis where `like` has it, if that is given.
View expand(View x, const Dims& dims, const Layout* like = nullptr);

} // namespace opscope::convert
