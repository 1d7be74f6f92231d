// Taking views apart and putting them together. Axes are counted from the front.
#pragma once

#include "formats/tflite/lowering/view.h"

namespace opscope::tflite::lowering {

/// `count` positions from `start`, `step` apart; the step may be negative.
View sliced(const View& x, int64_t axis, int64_t start, int64_t count, int64_t step = 1);
/// These positions, none negative.
View picked(const View& x, int64_t axis, const Dims& positions);
/// As ONNX's Gather. No index may be negative.
View gathered(const View& x, int64_t axis, const View& indices);
/// With `size` added to the negative ones.
View fromFront(const View& indices, int64_t size);
/// Empty parts are left out.
View concatenated(Views parts, int64_t axis);
/// An amount for each axis, none negative, and a scalar to fill with.
View padded(const View& x, const Dims& before, const Dims& after, const View& filler);
/// Likewise, by reflection about the edges. Each amount is less than its axis.
View mirrored(const View& x, const Dims& before, const Dims& after);
/// As NumPy's `broadcast_to`.
View broadcast(const View& x, const Dims& dims);

} // namespace opscope::tflite::lowering
