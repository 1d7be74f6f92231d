#include "formats/tensorflow/translation/window_settings.h"

#include "formats/tensorflow/translation/images.h"

#include <algorithm>

namespace opscope::tf {
namespace {

/// The node's `padding` for an image of that size, as ONNX orders it: before each axis, then after each.
Dims paddingFor(TranslationContext& call, WindowGeometry window, const Dims& sizes) {
    const std::string padding = call.text("padding");
    if (padding == "SAME") {
        for (size_t axis = 0; axis < window.axes.size(); ++axis) {
            window.axes[axis].size = sizes[axis];
            window.axes[axis].padToSame(AutoPad::SameUpper);
        }
    } else if (padding == "EXPLICIT") {
        const Dims listed = call.ints("explicit_paddings");
        const Dims given = DataFormat(call).reordered(listed, "explicit_paddings", 2);
        if (std::count(given.begin(), given.begin() + 4, 0) != 4 || std::ranges::min(given) < 0 ||
            std::ranges::max(given) > largestWindow)
            throw Refusal(
                "pads-out-of-range",
                fill(Text::tr("Its `explicit_paddings` is `%1`, but must be 0 for batch and channels, and from 0 "
                              "to %2 otherwise."),
                     listed, largestWindow));
        for (size_t axis = 0; axis < window.axes.size(); ++axis) {
            window.axes[axis].padBefore = given[4 + 2 * axis];
            window.axes[axis].padAfter = given[5 + 2 * axis];
        }
    } else if (padding != "VALID") {
        throw Refusal({"pad-mode-unknown", padding},
                      fill(Text::tr("Its `padding` is `%1`, which is none of SAME, VALID and EXPLICIT."), padding));
    }
    return window.pads();
}

} // namespace

WindowGeometry windowOf(const Dims& kernel, const Dims& strides, const Dims& dilations) {
    WindowGeometry window;
    for (size_t i = 0; i < kernel.size(); ++i)
        window.axes.push_back({.kernel = kernel[i], .stride = strides[i], .dilation = dilations[i]});
    return window;
}

Settings windowSettings(TranslationContext& call, const WindowGeometry& window, ValueId nchw) {
    const Dims kernel = window.each(&SweptAxis::kernel);
    const Dims strides = window.each(&SweptAxis::stride);
    const Dims dilations = window.each(&SweptAxis::dilation);
    Settings settings = {{"kernel_shape", kernel}, {"strides", strides}};
    const bool isDilated = std::ranges::max(dilations) > 1;
    if (isDilated)
        settings.push_back({"dilations", dilations});

    Dims sizes(window.axes.size(), 1);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        if (call.text("padding") != "SAME" || strides[axis] == 1 || window.axes[axis].extent() == 1)
            continue; // Any size gives the same padding.
        // ONNX Runtime has no `auto_pad` for dilations, and lets it go negative for a window below its stride.
        const bool padsByItself = !isDilated && std::ranges::equal(kernel, strides, std::greater_equal());
        if (padsByItself && !call.sizeIfKnown(nchw, 2 + axis)) {
            settings.push_back({"auto_pad", "SAME_UPPER"});
            return settings;
        }
        sizes[axis] = call.size(nchw, 2 + axis);
    }
    settings.push_back({"pads", paddingFor(call, window, sizes)});
    return settings;
}

Settings undoingSettings(TranslationContext& call, const WindowGeometry& window, ValueId nchw, const Dims& sizes) {
    const int64_t count = std::ssize(sizes);
    Dims pads = paddingFor(call, window, sizes);
    Dims extra(count);
    for (int64_t axis = 0; axis < count; ++axis) {
        const int64_t span = sizes[axis] + pads[axis] + pads[axis + count] - window.axes[axis].extent();
        const int64_t steps = span / window.axes[axis].stride + 1;
        if (sizes[axis] < 1 || span < 0 || call.sizeIfKnown(nchw, 2 + axis).value_or(steps) != steps)
            throw Refusal(
                "result-shape-differs",
                fill(Text::tr("A convolution of an image of size `%1` does not give the size of its input."), sizes));
        // The convolution did not reach these last positions. They take the place of padding as far as there is any.
        const int64_t unreached = span % window.axes[axis].stride;
        extra[axis] = std::max<int64_t>(unreached - pads[axis + count], 0);
        pads[axis + count] = std::max<int64_t>(pads[axis + count] - unreached, 0);
    }
    return {{"kernel_shape", window.each(&SweptAxis::kernel)},
            {"strides", window.each(&SweptAxis::stride)},
            {"dilations", window.each(&SweptAxis::dilation)},
            {"pads", pads},
            {"output_padding", extra}};
}

int64_t groupCount(int64_t channels, int64_t filterChannels) {
    if (filterChannels < 1 || channels < 1 || channels % filterChannels != 0)
        throw Refusal("weights-do-not-fit-groups",
                      fill(Text::tr("The image has `%1` channels, which is not a multiple of the filter's `%2`."),
                           channels, filterChannels));
    return channels / filterChannels;
}

} // namespace opscope::tf
