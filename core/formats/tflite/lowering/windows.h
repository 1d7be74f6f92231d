// ONNX's windows as LiteRT's, which are SAME or VALID and have two axes.
#pragma once

#include "formats/tflite/lowering/context.h"
#include "ops/readers/window.h"

namespace opscope::tflite::lowering {

using Sweep = std::vector<SweptAxis>;

/// Throws Refusal where runtimes disagree on the windows.
WindowGeometry windowOf(const Context& call);
/// An axis of height 1 before the spatial axis of a signal. Any other stays as it is.
View asImage(const View& view);
Sweep asImage(Sweep sweep);

/// "SAME" or "VALID", if that gives these windows.
std::optional<std::string> paddingOf(const Sweep& sweep);
/// Padded and cropped, so that VALID gives these windows.
View framed(const View& x, const Sweep& sweep, double filler);
/// `padding` and the strides.
Attributes sweepOptions(const Sweep& sweep, std::string padding);
/// The type of the result, with its channels last.
TensorType sweptType(const View& x, const Sweep& sweep, int64_t channels);

} // namespace opscope::tflite::lowering
