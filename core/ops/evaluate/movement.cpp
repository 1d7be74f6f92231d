// Operators that rearrange elements in a regular pattern.

#include "ir/refusal.h"
#include "ir/tensor_moves.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"
#include "ops/limits.h"
#include "ops/readers/pad.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

Results reshape(const Evaluation& call) {
    return {call[0].reshaped(call.resultDims())};
}

/// In training, Dropout is random.
Results dropout(const Evaluation& call) {
    const bool trains = call.has(2) ? call[2].ints() != Dims{0} : call.node.opset < 7 && !call.node.intOr("is_test", 0);
    if (trains)
        return {};
    // Before opset 12 the mask is undefined outside training.
    if (call.node.output(1) == noId || call.node.opset < 12)
        return {call[0]};
    return {call[0], Tensor::splat(Tensor::fromBytes(ElementType::Bool, {}, "\1"), call[0].dims())};
}

Results transpose(const Evaluation& call) {
    Dims axes(call.rank());
    std::iota(axes.begin(), axes.end(), 0);
    const Dims order = call.node.intsOr("perm", {axes.rbegin(), axes.rend()});
    if (!std::ranges::is_permutation(order, axes))
        throw Refusal("not-a-permutation", fill(Text::tr("%1 is not an order of %2 axes."), order, call.rank()));
    return {transposed(call[0], order)};
}

Results expand(const Evaluation& call) {
    return {stretched(call[0], call.resultDims())};
}

Results tile(const Evaluation& call) {
    const Dims dims = call.resultDims();
    const Dims sourceStrides = stridesOf(call[0].dims());
    Dims sizes;
    Dims strides;
    for (int64_t axis = 0; axis < call.rank(); ++axis) {
        const int64_t size = call[0].dims()[axis];
        sizes.insert(sizes.end(), {dims[axis] / size, size});
        strides.insert(strides.end(), {0, sourceStrides[axis]});
    }
    return {strided(call[0], sizes, strides).reshaped(dims)};
}

Results slice(const Evaluation& call) {
    const Dims starts = call.integers("starts", 1);
    const Dims ends = call.integers("ends", 2);
    const Dims axes = call.integers("axes", 3);
    const Dims steps = call.integers("steps", 4);
    Dims dims = call[0].dims();
    Dims strides = stridesOf(dims);
    int64_t offset = 0;
    for (int64_t i = 0; i < std::ssize(starts); ++i) {
        const int64_t axis = checkedAxis(axes.empty() ? i : axes[i], call.rank());
        const SliceRange range = sliceRange(dims[axis], starts[i], ends[i], steps.empty() ? 1 : steps[i]);
        offset += range.start * strides[axis];
        dims[axis] = range.count;
        strides[axis] *= range.step;
    }
    return {strided(call[0], dims, strides, offset)};
}

Results split(const Evaluation& call) {
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), call.rank());
    Results parts;
    int64_t start = 0;
    for (size_t output = 0; output < call.resultTypes.size(); ++output) {
        const int64_t count = call.resultDims(output)[axis];
        if (count > call[0].dims()[axis] - start)
            throw Refusal("split-does-not-fit",
                          fill(Text::tr("The parts are longer than axis %1 of %2."), axis, call[0].dims()));
        parts.push_back(sliced(call[0], axis, start, count));
        start += count;
    }
    return parts;
}

Results concat(const Evaluation& call) {
    std::vector<Tensor> parts;
    parts.reserve(call.inputs.size());
    for (const std::optional<Tensor>& input : call.inputs)
        parts.push_back(*input);
    if (parts.size() == 1)
        return parts;
    return {concatenated(std::move(parts), checkedAxis(call.node.intOr("axis", 1), call.rank()))};
}

/// Negative pads crop first. `filler` is a scalar.
Tensor paddedAlong(Tensor tensor, const Padding& padding, const PaddedAxis& along, const Tensor& filler) {
    const int64_t axis = along.axis;
    const int64_t before = std::max<int64_t>(along.before, 0);
    const int64_t after = std::max<int64_t>(along.after, 0);
    const int64_t size = tensor.dims()[axis] + along.before - before + along.after - after;
    if (size < 1)
        throw Refusal("pads-leave-nothing",
                      fill(Text::tr("The pads %1 leave nothing of axis %2."), Dims{along.before, along.after}, axis));
    tensor = sliced(tensor, axis, before - along.before, size);
    if (padding.mode == PadMode::Constant) {
        const auto border = [&](int64_t count) {
            Dims dims = tensor.dims();
            dims[axis] = count;
            return Tensor::splat(filler, dims);
        };
        return concatenated({border(before), tensor, border(after)}, axis);
    }
    Dims positions;
    for (int64_t position = -before; position < size + after; ++position)
        positions.push_back(padding.source(position, size));
    return picked(tensor, axis, std::move(positions));
}

Tensor fillerOf(const Evaluation& call) {
    if (call.has(2) && call[2].count() > 0)
        return call[2];
    const ElementType type = call[0].type();
    Bytes bytes(byteCount(type, 1), '\0');
    store(type, bytes.data(), 0, static_cast<double>(call.node.floatOr("value", 0)));
    return Tensor::fromBytes(type, {}, std::move(bytes));
}

Results pad(const Evaluation& call) {
    if (!readPadMode(call.node) || !canStore(call[0].type()))
        return {};
    const Padding padding = readPad(call);
    const auto isHuge = [](int64_t size) { return size < -maxLoadedElements || size > maxLoadedElements; };
    if (std::ranges::any_of(padding.pads(), isHuge) ||
        (padding.mode != PadMode::Constant && std::ranges::any_of(call[0].dims(), isHuge)))
        return {};
    const Tensor filler = fillerOf(call);
    Tensor result = call[0];
    for (const PaddedAxis& along : padding.axes) {
        if (along.before != 0 || along.after != 0)
            result = paddedAlong(result, padding, along, filler);
    }
    return {result};
}

/// Spares `Move` the types that cannot be moved, and empty tensors.
template <Results (*Move)(const Evaluation&)>
Results moving(const Evaluation& call) {
    if (!canMove(call[0].type()))
        return {};
    if (call.resultTypes.size() == 1 && elementCount(call.resultDims()) == 0)
        return {Tensor::fromBytes(call[0].type(), call.resultDims(), {})};
    return Move(call);
}

} // namespace

Evaluators movementEvaluators() {
    return {
        {"Concat", {moving<concat>}}, {"Dropout", {dropout, 1}},     {"Expand", {moving<expand>}},
        {"Flatten", {reshape}},       {"Identity", {reshape}},       {"Pad", {moving<pad>, 1}},
        {"Reshape", {reshape}},       {"Slice", {moving<slice>, 1}}, {"Split", {moving<split>}},
        {"Squeeze", {reshape}},       {"Tile", {moving<tile>}},      {"Transpose", {moving<transpose>}},
        {"Unsqueeze", {reshape}},
    };
}

} // namespace opscope
