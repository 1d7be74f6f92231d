#include "formats/daq/lowering/window.h"

#include <algorithm>

namespace opscope::convert {
namespace {

constexpr int64_t largestSetting = int64_t{1} << 24;

int64_t divideUp(int64_t number, int64_t divisor) {
    return number > 0 ? (number + divisor - 1) / divisor : number / divisor;
}

void padToSame(Window& window, const std::string& autoPad) {
    const int64_t total = (divideUp(window.size, window.stride) - 1) * window.stride + window.extent() - window.size;
    const int64_t before = autoPad == "SAME_UPPER" ? total / 2 : (total + 1) / 2;
    // ONNX would not pad at all here, while ONNX Runtime crops the front.
    if (before < 0)
        LoweringContext::refuseSetting(
            "auto_pad", toText(autoPad),
            Text::tr("runtimes disagree on where the windows lie when the stride is this far beyond the kernel."),
            Text::tr("Export the model with explicit `pads`."));
    window.padBefore = before;
    window.padAfter = std::max<int64_t>(total - before, 0);
}

} // namespace

int64_t Window::tapsWithin(int64_t output, int64_t first, int64_t end) const {
    const auto tapsBefore = [&](int64_t limit) {
        return std::clamp<int64_t>(divideUp(limit - position(output, 0), dilation), 0, kernel);
    };
    return tapsBefore(end) - tapsBefore(first);
}

std::optional<daq::WindowAxis> Window::native() const {
    const int64_t after = std::max<int64_t>(position(count - 1, kernel - 1) + 1 - size, 0);
    const bool padsFit = padBefore >= 0 && padBefore < kernel && after < kernel;
    if (extent() != kernel || !padsFit || (size + padBefore + after - kernel) / stride + 1 != count)
        return std::nullopt;
    return daq::WindowAxis{kernel, stride, padBefore, after};
}

Positions Window::allTaps() const {
    return listPositions(elementCount({count, kernel}), [this](int64_t i) {
        const int64_t place = position(i / kernel, i % kernel);
        return place >= 0 && place < size ? place : outside;
    });
}

View asImage(View x) {
    if (x.rank() != 3 && x.rank() != 4)
        throw Refusal(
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

Dims imageSetting(const LoweringContext& call, const char* name, int64_t neutral, int64_t perAxis) {
    const int64_t axes = std::ssize(requireDims(call.inputValue(0))) - 2;
    Dims values = call.node.intsOr(name);
    if (values.empty())
        values.assign(axes * perAxis, neutral);
    const auto isInRange = [neutral](int64_t value) { return value >= neutral && value <= largestSetting; };
    if (std::ssize(values) != axes * perAxis || !std::ranges::all_of(values, isInRange))
        LoweringContext::refuseSetting(
            name, toText(values),
            fill(Text::tr("it must be %1 numbers from %2 to %3."), axes * perAxis, neutral, largestSetting), {});
    for (int64_t part = 0; axes == 1 && part < perAxis; ++part)
        values.insert(values.begin() + 2 * part, neutral);
    return values;
}

Windows windowSettings(const LoweringContext& call, const View& image, const Dims& kernel) {
    const std::string autoPad = call.node.stringOr("auto_pad", "NOTSET");
    if (autoPad != "NOTSET" && autoPad != "VALID" && autoPad != "SAME_UPPER" && autoPad != "SAME_LOWER" &&
        !autoPad.empty())
        LoweringContext::refuseSetting("auto_pad", toText(autoPad), Text::tr("ONNX does not define that."), {});
    const Dims strides = imageSetting(call, "strides", 1);
    const Dims dilations = imageSetting(call, "dilations", 1);
    const Dims pads = autoPad == "NOTSET" || autoPad.empty() ? imageSetting(call, "pads", 0, 2) : Dims(4, 0);
    Windows windows;
    for (size_t side = 0; side < 2; ++side)
        windows[side] = {image.dims[side + 2], 1,          kernel[side],  strides[side],
                         dilations[side],      pads[side], pads[side + 2]};
    return windows;
}

Windows windowsOf(const LoweringContext& call, const View& image, const Dims& kernel) {
    const std::string autoPad = call.node.stringOr("auto_pad", "NOTSET");
    const bool roundsUp = call.node.intOr("ceil_mode", 0) != 0;
    Windows windows = windowSettings(call, image, kernel);
    for (Window& window : windows) {
        if (autoPad.starts_with("SAME"))
            padToSame(window, autoPad);
        const int64_t room = window.size + window.padBefore + window.padAfter - window.extent();
        window.count = (roundsUp ? divideUp(room, window.stride) : room / window.stride) + 1;
        // Rounding up adds no window that would start in the padding after the input.
        if (roundsUp && window.position(window.count - 1, 0) >= window.size)
            --window.count;
        if (window.count < 1 || (room < 0 && !roundsUp))
            throw Refusal(fill(Text::tr("Its window of %1 is larger than its padded input of %2."), window.extent(),
                               room + window.extent()),
                          Text::tr("Give the model a larger input (`--input-shape`)."));
    }
    return windows;
}

} // namespace opscope::convert
