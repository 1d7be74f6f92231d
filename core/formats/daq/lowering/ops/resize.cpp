// Resize and Upsample, one axis after another.
#include "ops/readers/resize.h"

#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"
#include "formats/disputed_resize.h"

#include <algorithm>
#include <cmath>

namespace opscope::convert {
namespace {

std::vector<ResizedAxis> resizedAxes(const LoweringContext& call) {
    Resizing resizing = readResize(call);
    if (resizing.modes.crops())
        call.setting(1, "roi");
    for (const ResizedAxis& axis : resizing.axes) {
        const float newSize = axis.scale * static_cast<float>(axis.size);
        if (!(newSize >= 0.5F && newSize < 1e9F))
            throw Refusal("scale-out-of-range",
                          fill(Text::tr("It scales an axis of %1 by %2."), axis.size, axis.scale));
        if (std::isnan(axis.cropStart))
            throw Refusal("resize-settings-do-not-fit",
                          fill(Text::tr("Its `scales`, `sizes` or `roi` do not fit %1 axes."), resizing.axes.size()));
    }
    return std::move(resizing.axes);
}

/// `outside` if the source is, and the mode crops.
int64_t positionOf(const ResizeModes& modes, float cell, float source, int64_t size) {
    const auto last = static_cast<float>(size - 1);
    if (modes.crops() && !(source >= 0 && source <= last))
        return outside;
    // Beyond 2^24, `last` may have been rounded up.
    return std::min(static_cast<int64_t>(std::clamp(cell, 0.0F, last)), size - 1);
}

View resizeNearest(const ResizeModes& modes, const View& x, const ResizedAxis& axis, float filler) {
    const Positions positions = listPositions(axis.newSize, [&](int64_t output) {
        const float source = modes.source(axis, output);
        return positionOf(modes, modes.nearestCell(axis, source), source, axis.size);
    });
    return take(x, axis.axis, positions, filler);
}

View resizeLinear(const ResizeModes& modes, const View& x, const ResizedAxis& axis, float filler) {
    if (axis.scale < 1 && modes.antialiases)
        refuseSetting("antialias", "1", Text::tr("only plain linear interpolation converts."),
                      Text::tr("Export the model without antialiasing."));
    requireListable(axis.newSize);
    Positions lower;
    Positions upper;
    std::vector<float> upperShares;
    for (int64_t output = 0; output < axis.newSize; ++output) {
        const float source = modes.source(axis, output);
        lower.push_back(positionOf(modes, std::floor(source), source, axis.size));
        upper.push_back(positionOf(modes, std::floor(source) + 1, source, axis.size));
        upperShares.push_back(lower.back() == upper.back() ? 0 : source - std::floor(source));
    }
    View low = take(x, axis.axis, lower, filler);
    if (std::ranges::count(upperShares, 0.0F) == axis.newSize)
        return low;
    const View share =
        alongAxis(constantView(*x.builder, Tensor::fromFloats({axis.newSize}, upperShares)), axis.axis, x.rank());
    // Apart, since compilers evaluate the operands of a sum in different orders, and the layers would follow them.
    const View high = take(x, axis.axis, upper) * share;
    return low * (-share + 1) + high;
}

void lowerResize(LoweringContext& call) {
    const ResizeModes modes = readResizeModes(call.node);
    const float filler = call.node.floatOr("extrapolation_value", 0);
    if (!modes.isNearest() && modes.interpolation != "linear")
        refuseSetting("mode", toText(modes.interpolation), Text::tr("only `nearest` and `linear` convert."),
                      Text::tr("Export the model with linear interpolation."));
    View x = call.input(0);
    const std::vector<ResizedAxis> axes = resizedAxes(call);
    const bool keepsShape =
        std::ranges::all_of(axes, [](const ResizedAxis& each) { return each.size == each.newSize; });
    for (const ResizedAxis& axis : axes) {
        refuseIfDisputed(modes, axis, keepsShape, cutRemedy());
        if (axis.scale != 1)
            x = modes.isNearest() ? resizeNearest(modes, x, axis, filler) : resizeLinear(modes, x, axis, filler);
    }
    call.set(std::move(x));
}

} // namespace

Operators resizeOperators() {
    const char* modes = QT_TRANSLATE_NOOP(
        "opscope::Text",
        "`nearest` and `linear`, without antialiasing; `align_corners` only to a whole size. Most need API level 28.");
    return {{"Resize", lowerResize, modes}, {"Upsample", lowerResize, modes}};
}

} // namespace opscope::convert
