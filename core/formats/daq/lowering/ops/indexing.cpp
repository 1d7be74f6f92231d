// Operators that pick, repeat, pad or join positions along axes.
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"
#include "ops/readers/pad.h"
#include "ops/slice_range.h"

#include <algorithm>

namespace opscope::convert {
namespace {

void requireCount(const char* name, const std::vector<int64_t>& values, size_t count) {
    if (values.size() != count)
        refuseSetting(name, toText(values), fill(Text::tr("it must be %1 numbers."), count));
}

void lowerSlice(LoweringContext& call) {
    View x = call.input(0);
    const std::vector<int64_t> starts = call.integers("starts", 1);
    const std::vector<int64_t> ends = call.integers("ends", 2);
    const Dims named = call.integers("axes", 3);
    const Dims axes = checkedAxes(named.empty() ? axesFrom(0, std::ssize(starts)) : named, x.rank());
    const std::vector<int64_t> steps = call.has(4) ? call.integers("steps", 4) : std::vector<int64_t>(starts.size(), 1);
    requireCount("ends", ends, starts.size());
    requireCount("axes", axes, starts.size());
    requireCount("steps", steps, starts.size());
    for (size_t index = 0; index < axes.size(); ++index) {
        const auto [start, count, step] = sliceRange(x.dims[axes[index]], starts[index], ends[index], steps[index]);
        x = takeRange(x, axes[index], {start, count, step});
    }
    call.set(std::move(x));
}

void lowerSplit(LoweringContext& call) {
    const View x = call.input(0);
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    const int64_t size = x.dims[axis];
    const int64_t parts = std::ssize(call.node.outputs);
    std::vector<int64_t> sizes = call.integers("split", 1);
    if (sizes.empty()) {
        // From opset 18 the last part may be smaller.
        const int64_t each = (size + parts - 1) / parts;
        sizes = listPositions(parts, [&](int64_t part) { return std::clamp<int64_t>(size - part * each, 0, each); });
    }
    requireCount("split", sizes, parts);
    int64_t start = 0;
    for (int64_t part = 0; part < parts; start += sizes[part++]) {
        if (sizes[part] < 0 || sizes[part] > size - start)
            refuseForInput("split", toText(sizes), x);
        if (sizes[part] > 0)
            call.set(takeRange(x, axis, {start, sizes[part]}), part);
    }
}

void lowerGather(LoweringContext& call) {
    const Tensor& indices = call.constant(1, "indices");
    const View x = call.input(0);
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    requireListable(indices.count());
    Positions positions = indices.ints();
    for (int64_t& position : positions) {
        if (position < -x.dims[axis] || position >= x.dims[axis])
            throw Refusal("index-out-of-range",
                          fill(Text::tr("Its index %1 is outside an axis of %2."), position, x.dims[axis]));
        position += position < 0 ? x.dims[axis] : 0;
    }
    const Dims dims = call.outputDims();
    call.set(reshape(take(x, axis, positions), dims));
}

void lowerConcat(LoweringContext& call) {
    std::vector<View> parts;
    for (size_t index = 0; index < call.node.inputs.size(); ++index) {
        if (!isEmpty(call.inputValue(index)))
            parts.push_back(call.input(index));
    }
    // The axis could be left out before opset 4.
    const int64_t axis = checkedAxis(call.node.intOr("axis", 1), std::ssize(call.outputDims()));
    if (parts.empty())
        throw Refusal("no-inputs", Text::tr("It has no inputs."));
    call.set(concat(std::move(parts), axis));
}

void lowerExpand(LoweringContext& call) {
    const View x = call.input(0);
    call.constant(1, "shape");
    call.set(expand(x, call.outputDims()));
}

void lowerTile(LoweringContext& call) {
    View x = call.input(0);
    const Dims dims = call.outputDims();
    // Opset 1 repeats one axis, and later ones each; the result's shape tells in both cases.
    for (size_t index = 1; index < call.node.inputs.size(); ++index)
        call.constant(index, "repeats");
    for (int64_t axis = 0; axis < std::min(x.rank(), std::ssize(dims)); ++axis)
        x = take(x, axis, listPositions(dims[axis], [size = x.dims[axis]](int64_t i) { return i % size; }));
    call.set(std::move(x));
}

void lowerPad(LoweringContext& call) {
    View x = call.input(0);
    const Padding padding = readPad(call);
    const float filler = padding.mode == PadMode::Constant ? call.number("value", 2, 0) : 0;
    for (const PaddedAxis& along : padding.axes) {
        const int64_t size = x.dims[along.axis];
        const int64_t before = std::max(along.before, -size);
        const int64_t after = std::max(along.after, -size);
        requireListable(std::max(before, after));
        // A negative pad crops first, and the padding is taken from what is left.
        const int64_t cut = std::max<int64_t>(-before, 0);
        const int64_t left = size - cut + std::min<int64_t>(after, 0);
        if (left < 1)
            refuseForInput("pads", toText(padding.pads()), x);
        const Positions positions = listPositions(size + before + after, [&](int64_t i) {
            const int64_t source = padding.source(i - before - cut, left);
            return source < 0 ? outside : source + cut;
        });
        x = take(x, along.axis, positions, filler);
    }
    call.set(std::move(x));
}

} // namespace

Operators indexingOperators() {
    return {
        {"Concat", lowerConcat},
        {"Expand", lowerExpand},
        {"Gather", lowerGather, QT_TRANSLATE_NOOP("opscope::Text", "Constant `indices`."), 28},
        {"Pad", lowerPad,
         QT_TRANSLATE_NOOP("opscope::Text", "Below API level 28 only `constant` padding, without cropping.")},
        {"Slice", lowerSlice, nullptr, 28},
        {"Split", lowerSplit, nullptr, 28},
        {"Tile", lowerTile},
    };
}

} // namespace opscope::convert
