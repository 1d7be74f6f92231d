// How a convolution or a pool sweeps an image, and how a sweep that daq's layers lack is made from one that they have.
#pragma once

#include "formats/daq/lowering/lowering_context.h"
#include "formats/daq/lowering/picks.h"

namespace opscope::convert {

/// One axis of a sweep.
struct Window {
    int64_t size = 1;  ///< Of the input.
    int64_t count = 1; ///< Of the output.
    int64_t kernel = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t padBefore = 0; ///< Negative if the sweep starts inside the input.
    int64_t padAfter = 0;  ///< As the node states it; the last window may end before or after that.

    int64_t extent() const { return (kernel - 1) * dilation + 1; }
    /// Where a tap of the window of one output lies; outside the input in the padding.
    int64_t position(int64_t output, int64_t tap) const { return output * stride + tap * dilation - padBefore; }
    /// How many taps of one output lie from `first` up to `end`.
    int64_t tapsWithin(int64_t output, int64_t first, int64_t end) const;

    /// The same sweep in a layer's terms, if the runtime has it (L4, L5).
    std::optional<daq::WindowAxis> native() const;
    /// The taps of all outputs, one window after another. A sweep with stride `kernel` over these is the same.
    Positions allTaps() const;
};

/// Height and width.
using Windows = std::array<Window, 2>;

/// An input of one or two spatial axes, with a height of 1 if it has one.
View asImage(View x);
/// An image in the shape that a result has when the input has this rank.
View fromImage(View image, int64_t rank);

/// A setting with `perAxis` numbers for each spatial axis, as it would be for an image. `neutral` is its default.
Dims imageSetting(const LoweringContext& call, const char* name, int64_t neutral, int64_t perAxis = 1);
/// All but the counts: sizes, kernels, strides, dilations and explicit pads.
Windows windowSettings(const LoweringContext& call, const View& image, const Dims& kernel);
/// The sweep of a Conv or of a pool.
Windows windowsOf(const LoweringContext& call, const View& image, const Dims& kernel);

} // namespace opscope::convert
