// Comparing views, choosing among them, and finding their elements by computed positions.
#pragma once

#include "formats/tflite/lowering/view.h"

namespace opscope::tflite::lowering {

// The second operand has the type of the first.
View isBelow(const View& a, const View& b);
View isBelow(const View& a, double b);
View isAbove(const View& a, double b);
View isSame(const View& a, const View& b);
View bothHold(const View& a, const View& b);
/// As NumPy's `where`.
View chosen(const View& condition, const View& ifTrue, const View& ifFalse);

/// Small numbers as a constant of a held type.
View numbersView(Builder& builder, ElementType held, Dims dims, const std::vector<double>& numbers);
/// The int32s 0, `step`, 2 `step` and so on along one of these axes, with size 1 on all others.
View positionsAlong(Builder& builder, const Dims& dims, int64_t axis, int64_t step = 1);
/// For indices along one axis of a value, as GatherElements takes them, the places of those elements in its flat form.
View flatPositions(const Dims& dims, int64_t axis, const View& indices);
/// As ONNX's GatherElements. No index may be negative.
View elementsAt(const View& x, int64_t axis, const View& indices);

} // namespace opscope::tflite::lowering
