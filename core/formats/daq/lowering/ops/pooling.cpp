// The pools with a window. The global ones are reductions.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"
#include "formats/daq/lowering/window.h"

#include <algorithm>

namespace opscope::convert {
namespace {

bool hasEmptyWindow(DaqProgramBuilder& builder, const SweptAxis& window) {
    const auto isEmpty = [&](int64_t output) { return tapsWithin(window, output, 0, window.size) == 0; };
    // Between the first and the last, a window misses the input only by starting before it and stepping over it.
    const int64_t early =
        window.dilation > window.size ? std::min(window.count, window.padBefore / window.stride + 1) : 1;
    builder.spend(listedPositionWork * early);
    for (int64_t output = 0; output < early; ++output) {
        if (isEmpty(output))
            return true;
    }
    return isEmpty(window.count - 1);
}

Windows poolWindows(const LoweringContext& call, const WindowGeometry& geometry) {
    const Windows windows = windowsOf(call, geometry);
    for (const SweptAxis& window : windows) {
        if (geometry.padsToSame() && window.isDilated())
            refuseSetting("auto_pad", toText(call.node.stringOr("auto_pad", "")),
                          Text::tr("runtimes disagree on the padding of a dilated pool."),
                          Text::tr("Export the model with explicit `pads`."));
        if (hasEmptyWindow(call.builder, window))
            throw Refusal(
                "window-in-padding",
                fill(Text::tr("One of its windows of %1 lies wholly in the padding, where ONNX defines no result."),
                     window.extent()),
                Text::tr("Export the model with smaller `pads`."));
    }
    return windows;
}

View pool(LayerType type, View image, const daq::WindowAxis& y, const daq::WindowAxis& x) {
    const Pieces channels = moveToImage(image)[3];
    return imageResult(*image.builder, image.builder->pool(type, image.operand, y, x), channels);
}

/// A maximum does not mind repeats, so a tap in the padding reads one of its window's real cells instead.
daq::WindowAxis prepareForMaximum(View& image, int64_t axis, const SweptAxis& window) {
    if (const std::optional<daq::WindowAxis> native = nativeAxis(window))
        return *native;
    Positions taps = allTaps(window);
    for (auto first = taps.begin(); first != taps.end(); first += window.kernel)
        std::replace(first, first + window.kernel, outside, int64_t{*std::max_element(first, first + window.kernel)});
    image = take(image, axis, taps);
    return {window.kernel, window.kernel};
}

void lowerMaxPool(LoweringContext& call) {
    View image = asImage(call.input(0));
    const Windows windows = poolWindows(call, readWindow(call));
    moveToImage(image);
    const daq::WindowAxis y = prepareForMaximum(image, 2, windows[0]);
    const daq::WindowAxis x = prepareForMaximum(image, 3, windows[1]);
    call.set(fromImage(pool(LayerType::MaxPool2d, image, y, x), call.input(0).rank()));
}

/// The sum over each window, times `weight`.
View windowSums(const View& image, const Windows& windows, float weight) {
    const int64_t channels = image.dims[1];
    return convolve(
        image, constantView(*image.builder, Tensor::splat(weight, {channels, 1, windows[0].kernel, windows[1].kernel})),
        channels, windows);
}

/// What each output along an axis is divided by. Cells beyond the padding never count.
Dims divisorsOf(const SweptAxis& window, bool countsPadding) {
    return listPositions(window.count, [&](int64_t output) {
        return countsPadding ? tapsWithin(window, output, -window.padBefore, window.size + window.padAfter)
                             : tapsWithin(window, output, 0, window.size);
    });
}

bool readsStatedPadding(const SweptAxis& window) {
    return window.padBefore > 0 || (window.padAfter > 0 && window.overhang() > 0);
}

View average(const View& image, const Windows& windows, bool countsPadding) {
    const auto y = nativeAxis(windows[0]);
    const auto x = nativeAxis(windows[1]);
    // The layer leaves padding out of its count.
    if (y && x && !(countsPadding && std::ranges::any_of(windows, readsStatedPadding)))
        return pool(LayerType::AveragePool2d, image, *y, *x);

    const Dims rows = divisorsOf(windows[0], countsPadding);
    const Dims columns = divisorsOf(windows[1], countsPadding);
    image.builder->spend(listedPositionWork * (std::ssize(rows) + std::ssize(columns)));
    const auto isUniform = [](const Dims& divisors) {
        return std::ranges::count(divisors, divisors[0]) == std::ssize(divisors);
    };
    if (isUniform(rows) && isUniform(columns) && !image.builder->hazards().showsRounding)
        return windowSums(image, windows, 1.0F / static_cast<float>(rows[0] * columns[0]));
    const Tensor counts =
        Tensor::deferredFloats({std::ssize(rows), std::ssize(columns)}, [rows, columns](std::span<float> into) {
            for (size_t cell = 0; cell < into.size(); ++cell)
                into[cell] = static_cast<float>(rows[cell / columns.size()] * columns[cell % columns.size()]);
        });
    return windowSums(image, windows, 1) / constantView(*image.builder, counts);
}

/// Before opset 19 ONNX does not say whether the cells that `ceil_mode` adds count as padding. ONNX Runtime counts
/// them.
void countAddedCells(DaqProgramBuilder& builder, SweptAxis& window) {
    if (window.overhang() <= window.padAfter)
        return;
    window.padAfter = window.overhang();
    builder.approximate({"ceil-mode-disputed",
                         Text::tr("Before opset 19, the cells that `ceil_mode` adds count in the average, as in ONNX "
                                  "Runtime; PyTorch leaves them out.")});
}

void lowerAveragePool(LoweringContext& call) {
    const View image = asImage(call.input(0));
    const WindowGeometry geometry = readWindow(call);
    Windows windows = poolWindows(call, geometry);
    for (SweptAxis& window : windows) {
        if (geometry.countsOverhang)
            countAddedCells(call.builder, window);
    }
    call.set(fromImage(average(image, windows, geometry.countsPadding), call.input(0).rank()));
}

void lowerLpPool(LoweringContext& call) {
    const View image = asImage(call.input(0));
    const float order = call.normOrder();
    const View sums = windowSums(powerOfMagnitude(image, order), poolWindows(call, readWindow(call)), 1);
    call.set(fromImage(power(sums, 1 / order), call.input(0).rank()));
}

} // namespace

Operators poolingOperators() {
    const char* spatial = QT_TRANSLATE_NOOP("opscope::Text", "One or two spatial axes. Dilation needs API level 28.");
    return {
        {"AveragePool", lowerAveragePool, spatial},
        {"LpPool", lowerLpPool, spatial},
        {"MaxPool", lowerMaxPool,
         QT_TRANSLATE_NOOP("opscope::Text", "One or two spatial axes; no `Indices`. Dilation needs API level 28.")},
    };
}

} // namespace opscope::convert
