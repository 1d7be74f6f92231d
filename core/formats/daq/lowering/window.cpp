#include "formats/daq/lowering/window.h"

#include <algorithm>

namespace opscope::convert {
namespace {

constexpr int64_t largestSetting = int64_t{1} << 24;

int64_t divideUp(int64_t number, int64_t divisor) {
    return number > 0 ? (number + divisor - 1) / divisor : number / divisor;
}

void requireRange(const char* name, const Dims& values, int64_t least) {
    if (std::ranges::min(values) < least || std::ranges::max(values) > largestSetting)
        refuseSetting(name, toText(values),
                      fill(Text::tr("it must be %1 numbers from %2 to %3."), values.size(), least, largestSetting));
}

} // namespace

int64_t tapsWithin(const SweptAxis& axis, int64_t output, int64_t first, int64_t end) {
    const auto tapsBefore = [&](int64_t limit) {
        return std::clamp<int64_t>(divideUp(limit - axis.position(output, 0), axis.dilation), 0, axis.kernel);
    };
    return tapsBefore(end) - tapsBefore(first);
}

std::optional<daq::WindowAxis> nativeAxis(const SweptAxis& axis) {
    const int64_t before = axis.padBefore;
    const int64_t after = std::max<int64_t>(axis.overhang(), 0);
    const bool padsFit = before >= 0 && before < axis.kernel && after < axis.kernel;
    if (axis.isDilated() || !padsFit || (axis.size + before + after - axis.kernel) / axis.stride + 1 != axis.count)
        return std::nullopt;
    return daq::WindowAxis{axis.kernel, axis.stride, before, after};
}

Positions allTaps(const SweptAxis& axis) {
    return listPositions(elementCount({axis.count, axis.kernel}), [&](int64_t i) {
        const int64_t place = axis.position(i / axis.kernel, i % axis.kernel);
        return place >= 0 && place < axis.size ? place : outside;
    });
}

View asImage(View x) {
    if (x.rank() != 3 && x.rank() != 4)
        throw Refusal(
            "window-rank-not-supported",
            fill(Text::tr("It works on a tensor of shape %1; daq's windows have one or two spatial axes."), x.dims),
            cutRemedy());
    Dims dims = x.dims;
    dims.insert(dims.begin() + 2, 4 - x.rank(), 1);
    return reshape(std::move(x), std::move(dims));
}

View fromImage(View image, int64_t rank) {
    Dims dims = image.dims;
    dims.erase(dims.begin() + 2, dims.begin() + 2 + (4 - rank));
    return reshape(std::move(image), std::move(dims));
}

Windows windowsOf(const LoweringContext& call, const WindowGeometry& window) {
    const bool isTransposed = call.node.is("ConvTranspose");
    if (!std::ranges::all_of(window.axes, &SweptAxis::isStatic))
        throw Refusal("kernel-shape-missing", Text::tr("It has no `kernel_shape`."));
    if (call.node.op.ends_with("Pool"))
        requireRange("kernel_shape", window.each(&SweptAxis::kernel), 1);
    requireRange("strides", window.each(&SweptAxis::stride), 1);
    requireRange("dilations", window.each(&SweptAxis::dilation), 1);
    requireRange("output_padding", window.each(&SweptAxis::outputPadding), 0);
    if (window.autoPad == AutoPad::NotSet)
        requireRange("pads", window.pads(), 0);
    if (!isTransposed && window.cropsToSame())
        refuseSetting(
            "auto_pad", toText(call.node.stringOr("auto_pad", "")),
            Text::tr("runtimes disagree on where the windows lie when the stride is this far beyond the kernel."),
            Text::tr("Export the model with explicit `pads`."));
    for (const SweptAxis& axis : window.axes) {
        const int64_t padded = axis.size + axis.padBefore + axis.padAfter;
        if (axis.count < 1)
            throw Refusal("pads-leave-nothing", Text::tr("Its pads leave nothing of its result."));
        // ONNX Runtime runs such a pool, for which ONNX has no result.
        if (!isTransposed && !window.roundsUp && padded < axis.extent())
            throw Refusal(
                "window-too-large",
                fill(Text::tr("Its window of %1 is larger than its padded input of %2."), axis.extent(), padded),
                {Text::tr("Give the model a larger input (%1)."), {Means::Shape}});
    }
    return {window.axes.size() == 2 ? window.axes.front() : SweptAxis(), window.axes.back()};
}

View imageResult(DaqProgramBuilder& builder, OperandId result, const Pieces& channels) {
    const Dims stored = builder.shape(result);
    const Dims dims = {stored[0], stored[3], stored[1], stored[2]};
    Layout layout = imageLayout(dims);
    layout[3] = channels.empty() ? layout[3] : channels;
    return storedView(builder, result, dims, layout);
}

} // namespace opscope::convert
