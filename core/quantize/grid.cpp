#include "quantize/grid.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace opscope::quantize {
namespace {

bool isSignedType(ElementType type) {
    return !elementName(type).starts_with('u');
}

/// Calls `visit` with the index of each element and that of its channel.
template <typename Visit>
void forEachByChannel(const Dims& dims, int64_t axis, size_t channels, Visit visit) {
    const int64_t count = elementCount(dims);
    const int64_t run = channels > 1 ? stridesOf(dims)[axis] : count;
    size_t channel = 0;
    for (int64_t start = 0; start < count; start += run, channel = (channel + 1) % channels) {
        for (int64_t index = start; index < start + run; ++index)
            visit(index, channel);
    }
}

} // namespace

int32_t GridForm::lowestStep() const {
    return static_cast<int32_t>((isSignedType(type) ? -int64_t{highestStep()} - 1 : 0) + (isSymmetric ? 1 : 0));
}

int32_t GridForm::highestStep() const {
    return static_cast<int32_t>((int64_t{1} << (elementBits(type) - (isSignedType(type) ? 1 : 0))) - 1);
}

QuantParams gridFor(Range range, GridForm form) {
    // The product of two scales, which a bias has, is then still a normal number.
    constexpr double finestScale = 1e-18;
    constexpr float largest = std::numeric_limits<float>::max();
    const double low = range.lowest < 0 ? std::max(range.lowest, -largest) : 0;
    const double high = range.highest > 0 ? std::min(range.highest, largest) : 0;
    const double first = form.lowestStep();
    const double last = form.highestStep();
    const double span = form.isSymmetric ? 2 * std::max(-low, high) : high - low;
    const double scale = std::max((span > 0 ? span : 1) / (last - first), finestScale);
    const double zero = form.isSymmetric ? (first + last) / 2 : std::nearbyint(first - low / scale);
    return {static_cast<float>(scale), static_cast<int32_t>(std::clamp(zero, first, last))};
}

Range rangeOf(QuantParams grid, GridForm form) {
    return {grid.scale * static_cast<float>(form.lowestStep() - grid.zeroPoint),
            grid.scale * static_cast<float>(form.highestStep() - grid.zeroPoint)};
}

Range hull(Range first, Range second) {
    return {std::min(first.lowest, second.lowest), std::max(first.highest, second.highest)};
}

Steps roundOnto(const Tensor& floats, std::vector<QuantParams> grids, GridForm form, int64_t axis) {
    const auto recipe = [=](std::span<char> into) {
        const std::vector<float> values = floats.floats();
        const int64_t width = elementBits(form.type) / 8;
        const double first = form.lowestStep();
        const double last = form.highestStep();
        forEachByChannel(floats.dims(), axis, grids.size(), [&](int64_t index, size_t channel) {
            const double exact = std::isnan(values[index]) ? 0 : double{values[index]} / grids[channel].scale;
            const auto step =
                static_cast<int32_t>(std::clamp(std::nearbyint(exact) + grids[channel].zeroPoint, first, last));
            std::memcpy(into.data() + index * width, &step, width);
        });
    };
    return {Tensor::deferred(form.type, floats.dims(), recipe), std::move(grids), axis};
}

Steps roundToNearest(const Tensor& floats, GridForm form, int64_t axis) {
    const std::vector<float> values = floats.floats();
    if (values.size() == 1 && std::isnormal(values[0] * values[0])) {
        // A power of two divides without rounding, so that an exponent of 2 stays whole.
        const float scale = std::ldexp(std::abs(values[0]), 2 - elementBits(form.type));
        const int32_t middle = gridFor({}, {form.type, true}).zeroPoint;
        return roundOnto(floats, {{scale, middle}}, form, axis);
    }
    std::vector<Range> ranges(form.isPerChannel ? std::max<int64_t>(floats.dims()[axis], 1) : 1);
    forEachByChannel(floats.dims(), axis, ranges.size(), [&](int64_t index, size_t channel) {
        Range& range = ranges[channel];
        range = {std::min(range.lowest, values[index]), std::max(range.highest, values[index])};
    });
    std::vector<QuantParams> grids(ranges.size());
    std::ranges::transform(ranges, grids.begin(), [form](Range range) { return gridFor(range, form); });
    return roundOnto(floats, std::move(grids), form, axis);
}

} // namespace opscope::quantize
