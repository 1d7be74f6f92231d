#include "formats/tflite/lowering/movement.h"

#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/frame.h"
#include "formats/tflite/lowering/types.h"
#include "ir/tensor_moves.h"
#include "ops/slice_range.h"

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

/// XNNPACK's limit.
constexpr size_t maxJoined = 5;
/// For a constant of ones that stretches a value.
constexpr int64_t maxOnes = 1 << 16;

Dims withSize(Dims dims, int64_t axis, int64_t size) {
    dims[axis] = size;
    return dims;
}

View stridedSlice(const View& x, int64_t axis, const SliceRange& range) {
    const Frame frame = Frame::along(x, axis);
    const Dims dims = withSize(x.dims, axis, range.count);
    const ValueId result =
        x.builder->stridedSlice(frame.store(x), withSize(Dims(frame.rank()), frame.axisOf(axis), range.start),
                                frame.shapeFor(dims), withSize(Dims(frame.rank(), 1), frame.axisOf(axis), range.step));
    return frame.view(result, dims);
}

/// XNNPACK takes no step, but it takes one column of the axis seen as rows of that length.
View columnSlice(const View& x, int64_t axis, const SliceRange& range) {
    Dims rows = withSize(x.dims, axis, range.step);
    rows.insert(rows.begin() + axis, x.dims[axis] / range.step);
    const View column = sliced(reshaped(x, rows), axis + 1, range.start % range.step, 1);
    return reshaped(sliced(column, axis, range.start / range.step, range.count), withSize(x.dims, axis, range.count));
}

View reversed(const View& x, int64_t axis) {
    const Frame frame = Frame::along(x, axis);
    const ValueId input = frame.store(x);
    return frame.view(
        x.builder->add("REVERSE_V2", {input, x.builder->integers({frame.axisOf(axis)})}, x.builder->type(input)),
        x.dims);
}

View gatherList(const View& x, int64_t axis, const View& list) {
    const Frame frame = Frame::along(x, axis);
    const Dims dims = withSize(x.dims, axis, list.count());
    const ValueId result = x.builder->add("GATHER", {frame.store(x), plain(list)}, {x.element(), frame.shapeFor(dims)},
                                          {{"axis", frame.axisOf(axis)}});
    return frame.view(result, dims);
}

ValueId joined(Builder& builder, std::span<const ValueId> parts, int64_t axis) {
    if (parts.size() == 1)
        return parts[0];
    std::vector<ValueId> inputs(parts.begin(), parts.end());
    if (parts.size() > maxJoined && !builder.isFor(Delegate::Gpu)) {
        const size_t each = (parts.size() + maxJoined - 1) / maxJoined;
        inputs.clear();
        for (size_t first = 0; first < parts.size(); first += each)
            inputs.push_back(joined(builder, parts.subspan(first, std::min(each, parts.size() - first)), axis));
    }
    TensorType type = builder.type(inputs[0]);
    type.dims[axis] = 0;
    for (const ValueId input : inputs)
        type.dims[axis] += builder.dims(input)[axis];
    return builder.add("CONCATENATION", std::move(inputs), std::move(type), {{"axis", axis}});
}

/// A DenseNet joins all the parts that it has joined before, and one more. Steps are joined anew, on the result's grid.
ValueId joinedAfterEarlier(Builder& builder, const std::vector<ValueId>& parts, int64_t axis) {
    auto& made = builder.routine().concatenations;
    const auto earlier = made.find({axis, {parts.begin(), parts.end() - 1}});
    const bool goesOn = earlier != made.end() && !builder.producerOf(parts.back(), "DEQUANTIZE");
    const ValueId result = joined(builder, goesOn ? std::vector{earlier->second, parts.back()} : parts, axis);
    made[{axis, parts}] = result;
    return result;
}

/// `filler` is noId for an operator that takes none.
View paddedBy(const char* op, const View& x, const Dims& before, const Dims& after, ValueId filler,
              Attributes options = {}) {
    Builder& builder = *x.builder;
    Dims roles(x.dims.size(), Untouched);
    Dims dims = x.dims;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (before[axis] + after[axis] > 0) {
            roles[axis] = Whole;
            dims[axis] = builder.fixed(dims[axis]) + before[axis] + after[axis];
        }
    }
    const Frame frame(x, roles);
    // The GPU pads only tensors of three or four axes.
    const int64_t rank = std::max<int64_t>(frame.rank(), 3);
    Dims amounts(2 * rank);
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (roles[axis] == Whole) {
            amounts[2 * (frame.axisOf(axis) + rank - frame.rank())] = before[axis];
            amounts[2 * (frame.axisOf(axis) + rank - frame.rank()) + 1] = after[axis];
        }
    }
    std::vector<ValueId> inputs = {plain(withRank(viewOf(builder, frame.store(x)), rank)),
                                   builder.reshape(builder.integers(amounts), {rank, 2})};
    if (filler != noId)
        inputs.push_back(filler);
    Dims shape = frame.shapeFor(dims);
    shape.insert(shape.begin(), rank - frame.rank(), 1);
    return frame.view(builder.add(op, std::move(inputs), {x.element(), shape}, std::move(options)), dims);
}

/// Ones as many as the open batch. They come from an input, since a computed shape would keep a model off the GPU.
View onesOfBatch(const View& like, int64_t size) {
    Builder& builder = *like.builder;
    const std::vector<ValueId>& inputs = builder.graph().inputs;
    const auto input = std::ranges::find_if(inputs, [&](ValueId id) {
        return !builder.dims(id).empty() && builder.dims(id)[0] == size && !builder.graph().values[id].quantization;
    });
    if (input == inputs.end())
        builder.fixed(size);
    const View samples = viewOf(builder, *input);
    const View first = sliced(reshaped(samples, {size, samples.count() / size}), 1, 0, 1);
    return unary("ZEROS_LIKE", cast(first, like.element())) + 1;
}

} // namespace

View sliced(const View& x, int64_t axis, int64_t start, int64_t count, int64_t step) {
    step = count > 1 ? step : 1;
    if (count == x.dims[axis] && step == 1)
        return x;
    const int64_t size = x.builder->fixed(x.dims[axis]);
    if (count == 0)
        return constantView(*x.builder, Tensor::fromBytes(x.element(), withSize(x.dims, axis, 0), {}));
    // Whole rows of a shuffled axis are cut out as they lie. A layer may then take the part without its moving.
    if (const Layout shuffle = shuffleOf(x, axis); step == 1 && !shuffle.isPlain()) {
        const int64_t row = size / shuffle.sizes[0];
        Dims rows = withSize(x.dims, axis, row);
        rows.insert(rows.begin() + axis, shuffle.sizes[0]);
        if (start % row == 0 && count % row == 0)
            return reshaped(sliced(reshaped(x, rows), axis, start / row, count / row), withSize(x.dims, axis, count));
    }
    if (step == 1) {
        const Frame frame = Frame::along(x, axis);
        const Dims dims = withSize(x.dims, axis, count);
        const Dims begins = withSize(Dims(frame.rank()), frame.axisOf(axis), start);
        return frame.view(x.builder->slice(frame.store(x), begins, frame.shapeFor(dims)), dims);
    }
    if (x.isConstant())
        return constantView(*x.builder, opscope::sliced(elementsOf(x), axis, start, count, step));
    if (step < 0)
        return reversed(sliced(x, axis, start + (count - 1) * step, count, -step), axis);
    const bool isByColumn = x.builder->isFor(Delegate::None) && size % step == 0;
    return (isByColumn ? columnSlice : stridedSlice)(x, axis, {start, count, step});
}

View picked(const View& x, int64_t axis, const Dims& positions) {
    if (x.isConstant())
        return constantView(*x.builder, opscope::picked(elementsOf(x), axis, positions));
    std::vector<SliceRange> ranges;
    for (const int64_t position : positions) {
        SliceRange* last = ranges.empty() ? nullptr : &ranges.back();
        if (last && last->count == 1 && position > last->start && (ranges.size() == 1 || position == last->start + 1))
            *last = {last->start, 2, position - last->start};
        else if (last && position == last->start + last->count * last->step)
            ++last->count;
        else
            ranges.push_back({position, 1, 1});
    }
    if (ranges.size() > maxJoined)
        return gatherList(x, axis, constantView(*x.builder, Tensor::fromInts({std::ssize(positions)}, positions)));
    Views parts;
    for (const SliceRange& range : ranges)
        parts.push_back(sliced(x, axis, range.start, range.count, range.step));
    return parts.empty() ? sliced(x, axis, 0, 0) : concatenated(std::move(parts), axis);
}

View gathered(const View& x, int64_t axis, const View& indices) {
    Dims dims = x.dims;
    dims.insert(dims.erase(dims.begin() + axis), indices.dims.begin(), indices.dims.end());
    // The GPU takes only a list.
    return reshaped(indices.isConstant() ? picked(x, axis, elementsOf(indices).ints())
                                         : gatherList(x, axis, reshaped(indices, {indices.count()})),
                    dims);
}

View fromFront(const View& indices, int64_t size) {
    indices.builder->fixed(size);
    if (!indices.isConstant()) {
        const View isNegative = elementwise("LESS", {indices, scalarLike(indices, 0)}, ElementType::Bool);
        return indices + cast(isNegative, ElementType::Int32) * static_cast<double>(size);
    }
    Dims positions = elementsOf(indices).ints();
    for (int64_t& position : positions) {
        if (position < -size || position >= size)
            throw Refusal("index-out-of-range",
                          fill(Text::tr("The index %1 lies outside an axis of %2."), position, size));
        position += position < 0 ? size : 0;
    }
    return constantView(*indices.builder, Tensor::fromInts(indices.dims, positions));
}

View concatenated(Views parts, int64_t axis) {
    const View first = parts.front();
    std::erase_if(parts, [](const View& part) { return part.count() == 0; });
    if (parts.size() <= 1)
        return parts.empty() ? first : parts.front();
    Builder& builder = *first.builder;
    if (std::ranges::all_of(parts, &View::isConstant)) {
        std::vector<Tensor> tensors;
        std::ranges::transform(parts, std::back_inserter(tensors), elementsOf);
        return constantView(builder, opscope::concatenated(std::move(tensors), axis));
    }
    const Frame frame = Frame::along(leaderOf(parts), axis);
    Dims dims = withSize(parts.front().dims, axis, 0);
    std::vector<ValueId> inputs;
    for (const View& part : parts) {
        inputs.push_back(frame.store(part));
        dims[axis] += builder.isOpen(parts.front().dims[axis]) == builder.isOpen(part.dims[axis])
                          ? part.dims[axis]
                          : builder.fixed(builder.program().openSize);
    }
    return frame.view(joinedAfterEarlier(builder, inputs, frame.axisOf(axis)), dims);
}

View padded(const View& x, const Dims& before, const Dims& after, const View& filler) {
    Builder& builder = *x.builder;
    Dims dims = x.dims;
    View grown = x;
    for (int64_t axis = 0; axis < x.rank(); ++axis) {
        if (before[axis] == 0 && after[axis] == 0)
            continue;
        dims[axis] = builder.fixed(dims[axis]) + before[axis] + after[axis];
        // On integers, the GPU crashes at a PADV2 and gives only zeros for a PAD.
        if (x.isConstant() || x.element() != ElementType::Float32)
            grown = concatenated({broadcast(filler, withSize(grown.dims, axis, before[axis])), grown,
                                  broadcast(filler, withSize(grown.dims, axis, after[axis]))},
                                 axis);
    }
    if (grown.dims == dims)
        return grown;
    const bool isZero = filler.number() == 0;
    return paddedBy(isZero ? "PAD" : "PADV2", x, before, after, isZero ? noId : plain(reshaped(filler, {})));
}

View mirrored(const View& x, const Dims& before, const Dims& after) {
    return paddedBy("MIRROR_PAD", x, before, after, noId, {{"mode", std::string("REFLECT")}});
}

View broadcast(const View& x, const Dims& dims) {
    Builder& builder = *x.builder;
    View source = withRank(x, std::ssize(dims));
    if (source.dims == dims)
        return source;
    if (elementCount(dims) == 0)
        return constantView(builder, Tensor::fromBytes(x.element(), dims, {}));
    if (x.isConstant() && !builder.isOpen(elementCount(dims)))
        return constantView(builder, broadcastTo(elementsOf(source), dims));
    if (x.element() == ElementType::Bool)
        return cast(broadcast(cast(x, ElementType::Int32), dims), ElementType::Bool);
    // No delegate takes BROADCAST_TO, and all take a product with ones.
    Dims added(dims.size(), 1);
    for (int64_t axis = 0; axis < source.rank(); ++axis) {
        if (source.dims[axis] != dims[axis] && builder.isOpen(dims[axis])) {
            const View ones = reshaped(onesOfBatch(x, dims[axis]), withSize(Dims(dims.size(), 1), axis, dims[axis]));
            return elementwise("MUL", {broadcast(source, withSize(dims, axis, 1)), ones});
        }
        added[axis] = source.dims[axis] == dims[axis] ? 1 : dims[axis];
    }
    if (elementCount(added) <= maxOnes)
        return source * broadcast(scalarLike(x, 1), added);
    return viewOf(builder, builder.add("BROADCAST_TO", {plain(source), builder.integers(dims)}, {x.element(), dims}));
}

} // namespace opscope::tflite::lowering
