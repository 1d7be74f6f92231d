// Resize and Upsample: by LiteRT's own operators where they sample the same places, and otherwise axis by axis.
#include "ops/readers/resize.h"

#include "formats/disputed_resize.h"
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

#include <algorithm>
#include <cmath>

namespace opscope::tflite::lowering {
namespace {

constexpr int64_t maxResizedSize = 1 << 22;
/// Of a filter that shrinks with antialiasing.
constexpr int64_t maxFilterTaps = 64;

/// LiteRT's ways to place the samples. It refuses both flags at once.
struct Sampling {
    bool alignsCorners = false;
    bool centresPixels = false;

    float source(const ResizedAxis& axis, int64_t output, bool isNearest) const {
        const int64_t less = alignsCorners && axis.newSize > 1 ? 1 : 0;
        const float step = static_cast<float>(axis.size - less) / static_cast<float>(axis.newSize - less);
        const float position = (static_cast<float>(output) + (centresPixels ? 0.5F : 0)) * step;
        if (isNearest)
            return alignsCorners ? std::round(position) : std::floor(position);
        return centresPixels ? position - 0.5F : position;
    }
};

float withinAxis(const ResizedAxis& axis, float position) {
    return std::clamp(position, 0.0F, static_cast<float>(axis.size - 1));
}

bool samplesAlike(const Sampling& sampling, const ResizeModes& modes, const ResizedAxis& axis) {
    for (int64_t output = 0; output < axis.newSize; ++output) {
        const float source = modes.source(axis, output);
        const float wanted = withinAxis(axis, modes.isNearest() ? modes.nearestCell(axis, source) : source);
        const float own = withinAxis(axis, sampling.source(axis, output, modes.isNearest()));
        if (std::abs(own - wanted) > (modes.isNearest() ? 0 : 4e-7F * (wanted + 1)))
            return false;
    }
    return true;
}

/// Nothing unless the axes are among the height and the width of an NCHW or an NHWC image.
std::optional<View> resizedImage(const View& input, const ResizeModes& modes, const std::vector<ResizedAxis>& axes) {
    const bool shrinks = std::ranges::any_of(axes, [](const ResizedAxis& axis) { return axis.scale < 1; });
    if (input.element() != ElementType::Float32 || modes.crops() || (modes.antialiases && shrinks) ||
        (!modes.isNearest() && modes.interpolation != "linear") || axes.size() > 2 || input.rank() > 4 ||
        input.rank() < 3)
        return std::nullopt;
    const View x = input.rank() == 3 ? reshaped(input, {input.dims[0], input.dims[1], input.dims[2], 1}) : input;
    const bool isChannelsFirst = std::ranges::all_of(axes, [](const ResizedAxis& axis) { return axis.axis >= 2; });
    const Dims order = isChannelsFirst ? channelsLast(4) : Dims{0, 1, 2, 3};
    if (std::ranges::any_of(axes,
                            [&](const ResizedAxis& axis) { return axis.axis != order[1] && axis.axis != order[2]; }))
        return std::nullopt;
    for (const Sampling sampling : {Sampling{false, true}, Sampling{}, Sampling{true, false}}) {
        if (!std::ranges::all_of(axes, [&](const ResizedAxis& axis) { return samplesAlike(sampling, modes, axis); }))
            continue;
        Dims dims = x.dims;
        for (const ResizedAxis& axis : axes)
            dims[axis.axis] = axis.newSize;
        const Dims shape = permuted(dims, order);
        const ValueId result = x.builder->add(modes.isNearest() ? "RESIZE_NEAREST_NEIGHBOR" : "RESIZE_BILINEAR",
                                              {storedAs(x, order), x.builder->integers({shape[1], shape[2]})},
                                              {ElementType::Float32, shape},
                                              {{"align_corners", int64_t{sampling.alignsCorners}},
                                               {"half_pixel_centers", int64_t{sampling.centresPixels}}});
        dims.resize(input.dims.size());
        return reshaped(viewOf(*x.builder, result, order), dims);
    }
    return std::nullopt;
}

/// A linear or cubic filter along one axis.
struct Filter {
    bool isCubic = false;
    double cubicCoefficient = 0;
    bool excludesOutside = false;
    double squeeze = 1; ///< Below 1 for antialiasing, which widens the filter.

    int64_t reach() const { return static_cast<int64_t>(std::ceil((isCubic ? 2 : 1) / squeeze)); }
    double weight(double distance) const {
        const double d = std::abs(distance) * squeeze;
        const double a = cubicCoefficient;
        if (!isCubic)
            return std::max(1 - d, 0.0);
        return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : d < 2 ? ((d - 5) * d + 8) * d * a - 4 * a : 0;
    }
};

View alongResizedAxis(const View& like, int64_t axis, const std::vector<float>& numbers) {
    Dims dims(like.rank() - axis, 1);
    dims[0] = std::ssize(numbers);
    return constantView(*like.builder, Tensor::fromFloats(dims, numbers));
}

View filtered(const View& x, const ResizeModes& modes, const ResizedAxis& axis, const Filter& filter) {
    const int64_t taps = 2 * filter.reach();
    if (taps > maxFilterTaps)
        refuseSetting("antialias", "1", Text::tr("it shrinks too much for that."));
    std::vector<Dims> cells(taps);
    std::vector<std::vector<float>> shares(taps);
    for (int64_t output = 0; output < axis.newSize; ++output) {
        const double source = std::clamp<double>(modes.source(axis, output), -1, static_cast<double>(axis.size));
        double total = 0;
        for (int64_t tap = 0; tap < taps; ++tap) {
            const int64_t cell = static_cast<int64_t>(std::floor(source)) + 1 - filter.reach() + tap;
            cells[tap].push_back(std::clamp<int64_t>(cell, 0, axis.size - 1));
            const bool counts = cell == cells[tap].back() || !filter.excludesOutside;
            total += shares[tap].emplace_back(counts ? filter.weight(static_cast<double>(cell) - source) : 0);
        }
        for (std::vector<float>& share : shares)
            share.back() = total == 0 ? 0 : static_cast<float>(share.back() / total);
    }
    View sum = scalarLike(x, 0);
    for (int64_t tap = 0; tap < taps; ++tap) {
        if (std::ranges::count(shares[tap], 0.0F) < axis.newSize || (tap + 1 == taps && sum.rank() == 0)) {
            const View part = picked(x, axis.axis, cells[tap]);
            sum = sum + part * alongResizedAxis(x, axis.axis, shares[tap]);
        }
    }
    return sum;
}

View resizedAxis(const Context& call, const View& x, const ResizeModes& modes, const ResizedAxis& axis) {
    if (modes.isNearest()) {
        Dims cells;
        for (int64_t output = 0; output < axis.newSize; ++output)
            cells.push_back(
                static_cast<int64_t>(withinAxis(axis, modes.nearestCell(axis, modes.source(axis, output)))));
        return picked(x, axis.axis, cells);
    }
    if (modes.interpolation != "linear" && modes.interpolation != "cubic")
        rejectUndefined("mode", modes.interpolation);
    return filtered(requireFloat(x), modes, axis,
                    {modes.interpolation == "cubic", call.node.floatOr("cubic_coeff_a", -0.75F),
                     call.node.intOr("exclude_outside", 0) != 0, modes.antialiases ? std::min(axis.scale, 1.0F) : 1});
}

/// Where the region reaches beyond the input, the result is a constant.
View extrapolated(const Context& call, const View& x, const ResizeModes& modes, const ResizedAxis& axis) {
    std::vector<float> isInside;
    isInside.reserve(axis.newSize);
    for (int64_t output = 0; output < axis.newSize; ++output)
        isInside.push_back(withinAxis(axis, modes.source(axis, output)) == modes.source(axis, output) ? 1 : 0);
    if (std::ranges::count(isInside, 0.0F) == 0)
        return x;
    const View mask = cast(alongResizedAxis(x, axis.axis, isInside), ElementType::Bool);
    return elementwise("SELECT_V2", {mask, x, scalarLike(x, call.node.floatOr("extrapolation_value", 0))});
}

/// With an open batch the sizes are computed, but inference knows them.
Resizing resizingOf(const Context& call, const View& x) {
    if (!call.has(3) || call.inputValue(3).constant || call.builder.program().openSize == 0 ||
        call.graph.values[call.node.output(0)].type.isDeclared || call.node.attribute("keep_aspect_ratio_policy"))
        return readResize(call);
    Resizing resizing{readResizeModes(call.node)};
    const Dims dims = call.resultDims();
    for (int64_t axis = 0; axis < x.rank() && !resizing.modes.crops(); ++axis)
        resizing.axes.push_back(
            {axis, x.dims[axis], dims[axis], static_cast<float>(dims[axis]) / static_cast<float>(x.dims[axis])});
    return resizing.modes.crops() ? readResize(call) : resizing;
}

void lowerResize(Context& call) {
    View x = call.input(0);
    Resizing resizing = resizingOf(call, x);
    const ResizeModes& modes = resizing.modes;
    std::vector<ResizedAxis>& axes = resizing.axes;
    if (modes.crops())
        call.setting(1, "roi");
    std::erase_if(axes, [&x](const ResizedAxis& axis) {
        return (axis.scale == 1 || (x.builder->isOpen(x.dims[axis.axis]) && axis.newSize == axis.size)) &&
               axis.cropStart == 0 && axis.cropEnd == 1;
    });
    const bool keepsShape = call.resultDims() == x.dims;
    for (const ResizedAxis& axis : axes) {
        call.builder.fixed(x.dims[axis.axis]);
        if (axis.size < 1 || axis.newSize < 1 || std::max(axis.size, axis.newSize) > maxResizedSize ||
            std::isnan(axis.cropStart + axis.cropEnd))
            throw Refusal("scale-out-of-range",
                          fill(Text::tr("It scales an axis of %1 by %2."), axis.size, axis.scale));
        refuseIfDisputed(modes, axis, keepsShape, cutRemedy());
    }
    if (const std::optional<View> image = axes.empty() ? x : resizedImage(x, modes, axes)) {
        call.set(*image);
        return;
    }
    for (const ResizedAxis& axis : axes)
        x = resizedAxis(call, x, modes, axis);
    for (const ResizedAxis& axis : modes.crops() ? axes : std::vector<ResizedAxis>())
        x = extrapolated(call, x, modes, axis);
    call.set(x);
}

} // namespace

Operators resizeOperators() {
    const char* limits = QT_TRANSLATE_NOOP("opscope::Text", "`align_corners` only to a whole size.");
    return {{"Resize", lowerResize, limits}, {"Upsample", lowerResize, limits}};
}

} // namespace opscope::tflite::lowering
