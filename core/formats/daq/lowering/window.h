// How a convolution or a pool sweeps an image, and how a sweep that daq's layers lack is made from one that they have.
#pragma once

#include "formats/daq/lowering/lowering_context.h"
#include "formats/daq/lowering/picks.h"
#include "ops/readers/window.h"

namespace opscope::convert {

/// Height and width.
using Windows = std::array<SweptAxis, 2>;

/// How many taps of one output lie from `first` up to `end`.
int64_t tapsWithin(const SweptAxis& axis, int64_t output, int64_t first, int64_t end);
/// The same sweep in a layer's terms, if the runtime has it (L4, L5).
std::optional<daq::WindowAxis> nativeAxis(const SweptAxis& axis);
/// The taps of all outputs, one window after another. A sweep with stride `kernel` over these is the same.
Positions allTaps(const SweptAxis& axis);

/// An input of one or two spatial axes, with a height of 1 if it has one.
View asImage(View x);
/// An image in the shape that a result has when the input has this rank.
View fromImage(View image, int64_t rank);

/// The sweep of a convolution or a pool over the input that asImage has taken.
Windows windowsOf(const LoweringContext& call, const WindowGeometry& window);

/// The NCHW view of a layer's NHWC result, whose channels lie as given, or else in order.
View imageResult(DaqProgramBuilder& builder, OperandId result, const Pieces& channels);

/// In ONNX's terms: `image` is [N, C, H, W] and `weight` [M, C / groups, kH, kW], constant or computed.
View convolve(View image, View weight, int64_t groups, Windows windows);

} // namespace opscope::convert
