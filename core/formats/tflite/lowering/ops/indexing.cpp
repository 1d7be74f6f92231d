// Concat, Split, Slice, Gather and Pad.
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"
#include "ops/readers/pad.h"
#include "ops/slice_range.h"

namespace opscope::tflite::lowering {
namespace {

/// Of an axis whose padding is listed position by position.
constexpr int64_t maxListedPositions = 1 << 22;

void lowerConcat(Context& call) {
    Views parts = call.inputs();
    if (parts.empty())
        throw Error(Text::tr("An input or output that it needs is omitted."));
    const int64_t rank = std::ranges::max(parts, {}, &View::count).rank();
    call.set(concatenated(std::move(parts), checkedAxis(call.node.intOr("axis", 1), rank)));
}

/// As slices, which every delegate takes in any number and of any lengths.
void lowerSplit(Context& call) {
    const View x = call.input(0);
    if (call.has(1))
        call.constant(1, "split");
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    int64_t start = 0;
    for (size_t output = 0; output < call.node.outputs.size(); ++output) {
        const int64_t length = call.resultDims(output)[axis];
        if (call.wants(output))
            call.set(sliced(x, axis, start, length), output);
        start += length;
    }
}

void lowerSlice(Context& call) {
    View x = call.input(0);
    const Dims starts = call.integers("starts", 1);
    const Dims ends = call.integers("ends", 2);
    Dims axes = call.integers("axes", 3);
    Dims steps = call.integers("steps", 4);
    axes = checkedAxes(axes.empty() ? axesFrom(0, std::ssize(starts)) : axes, x.rank());
    if (steps.empty())
        steps.assign(starts.size(), 1);
    if (ends.size() != starts.size() || axes.size() != starts.size() || steps.size() != starts.size())
        refuseSetting("starts", toText(starts), Text::tr("its other settings have other lengths."));
    for (size_t index = 0; index < axes.size(); ++index) {
        const int64_t size = x.dims[axes[index]];
        // Only an end that no batch reaches leaves an open one whole.
        if (starts[index] != 0 || ends[index] < INT32_MAX)
            call.builder.fixed(size);
        const SliceRange range = sliceRange(size, starts[index], ends[index], steps[index]);
        x = sliced(x, axes[index], range.start, range.count, range.step);
    }
    call.set(x);
}

void lowerGather(Context& call) {
    const View x = call.input(0);
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), x.rank());
    // A negative index is an error on the CPU, and gives zeros on the GPU.
    call.set(gathered(x, axis, fromFront(call.input(1), x.dims[axis])));
}

View paddedByCopies(View x, const Padding& padding, const Dims& before, const Dims& after) {
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (before[axis] + after[axis] == 0)
            continue;
        const int64_t size = x.builder->fixed(x.dims[axis]);
        if (size == 0 || size + before[axis] + after[axis] > maxListedPositions)
            refuseSetting("pads", toText(padding.pads()),
                          fill(Text::tr("that does not fit an input of shape %1."), x.dims));
        Dims positions = axesFrom(-before[axis], size + after[axis]);
        for (int64_t& position : positions)
            position = padding.source(position, size);
        x = picked(x, axis, positions);
    }
    return x;
}

void lowerPad(Context& call) {
    View x = call.input(0);
    const Padding padding = readPad(call);
    Dims before(x.dims.size());
    Dims after(x.dims.size());
    bool mayMirror = padding.mode == PadMode::Reflect && x.element() != ElementType::Bool;
    for (const PaddedAxis& each : padding.axes) {
        before[each.axis] = std::max<int64_t>(each.before, 0);
        after[each.axis] = std::max<int64_t>(each.after, 0);
        const int64_t start = before[each.axis] - each.before;
        const int64_t left = x.dims[each.axis] - start - (after[each.axis] - each.after);
        if (left < 0)
            refuseSetting("pads", toText(padding.pads()),
                          fill(Text::tr("that does not fit an input of shape %1."), x.dims));
        x = sliced(x, each.axis, start, left);
        mayMirror = mayMirror && std::max(each.before, each.after) < left;
    }
    if (padding.mode == PadMode::Constant)
        call.set(padded(x, before, after,
                        call.has(2) ? reshaped(call.input(2), {}) : scalarLike(x, call.node.floatOr("value", 0))));
    else
        call.set(mayMirror && call.resultDims() != x.dims ? mirrored(x, before, after)
                                                          : paddedByCopies(x, padding, before, after));
}

} // namespace

Operators indexingOperators() {
    return {{"Concat", lowerConcat},
            {"Gather", lowerGather},
            {"Pad", lowerPad},
            {"Slice", lowerSlice},
            {"Split", lowerSplit}};
}

} // namespace opscope::tflite::lowering
