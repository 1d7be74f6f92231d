#include "formats/tflite/lowering/view.h"

#include "formats/tflite/lowering/types.h"
#include "ops/node_view.h"

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

int64_t maxTransposeRank(const Builder& builder) {
    return builder.isFor(Delegate::Gpu) ? maxPortableRank : builder.isFor(Delegate::Micro) ? 5 : 6;
}

int64_t productOf(const Dims& sizes, int64_t first, int64_t end) {
    return elementCount({sizes.begin() + first, sizes.begin() + end});
}

/// A tensor with the elements in ONNX's order, of any shape.
ValueId inPlainOrder(Builder& builder, ValueId tensor, Layout layout) {
    // Each turn brings the first part that is out of place to where it belongs, with a transpose of four axes.
    while (!builder.constantOf(tensor) && std::ssize(layout.order) > maxTransposeRank(builder)) {
        const int64_t count = std::ssize(layout.order);
        const int64_t place = layout.order[0] == 0 ? 1 : 0;
        const int64_t part = layout.order[place];
        const Dims blocks = {productOf(layout.sizes, 0, place), productOf(layout.sizes, place, part),
                             layout.sizes[part], productOf(layout.sizes, part + 1, count)};
        tensor = builder.transpose(builder.reshape(tensor, blocks), {0, 2, 1, 3});
        Dims moved = axesFrom(0, count);
        std::rotate(moved.begin() + place, moved.begin() + part, moved.begin() + part + 1);
        layout = Layout::of(permuted(layout.sizes, moved), permuted(inverseOf(moved), layout.order));
    }
    return layout.isPlain() ? tensor : builder.transpose(builder.reshape(tensor, layout.sizes), layout.order);
}

Layout layoutOf(const std::vector<Run>& runs) {
    Dims inMemory = axesFrom(0, std::ssize(runs));
    std::ranges::sort(inMemory, std::greater(), [&](int64_t index) { return runs[index].stride; });
    Dims sizes;
    for (const int64_t index : inMemory)
        sizes.push_back(runs[index].size);
    return Layout::of(sizes, inverseOf(inMemory));
}

} // namespace

Layout Layout::of(const Dims& sizes, const Dims& order) {
    Dims longer(sizes.size()); // By part: how many before it are longer than 1.
    for (size_t part = 1; part < sizes.size(); ++part)
        longer[part] = longer[part - 1] + (sizes[part - 1] != 1);
    Dims merged;
    Dims starts;
    int64_t previous = -2;
    for (const int64_t part : order) {
        if (sizes[part] == 1)
            continue;
        if (longer[part] != std::exchange(previous, longer[part]) + 1) {
            merged.push_back(1);
            starts.push_back(part);
        }
        merged.back() *= sizes[part];
    }
    if (merged.size() < 2 || elementCount(sizes) == 0)
        return {};
    Dims inMemory = axesFrom(0, std::ssize(merged));
    std::ranges::sort(inMemory, {}, [&](int64_t index) { return starts[index]; });
    return {permuted(merged, inMemory), inverseOf(inMemory)};
}

std::optional<double> View::number() const {
    const Tensor* elements = builder->constantOf(tensor);
    return elements && elements->count() == 1 ? std::optional(elements->doubles()[0]) : std::nullopt;
}

View viewOf(Builder& builder, ValueId tensor) {
    return {&builder, tensor, builder.dims(tensor)};
}

View viewOf(Builder& builder, ValueId tensor, const Dims& order) {
    return transposed(viewOf(builder, tensor), inverseOf(order));
}

View constantView(Builder& builder, const Tensor& tensor) {
    return viewOf(builder, builder.constant(narrowed(tensor)));
}

View scalarLike(const View& like, double number) {
    return constantView(*like.builder, tensorOf(like.element(), {}, {&number, 1}));
}

View reshaped(View view, Dims dims) {
    if (elementCount(dims) != view.count())
        throw Error(Text::tr("A tensor of shape %1 cannot take the shape %2."), view.dims, dims);
    view.dims = std::move(dims);
    return view;
}

std::optional<std::vector<Run>> runsOf(const View& view) {
    const bool isPlain = view.layout.isPlain();
    const Dims sizes = isPlain ? Dims{view.count()} : permuted(view.layout.sizes, view.layout.order);
    const Dims strides = isPlain ? Dims{1} : permuted(stridesOf(view.layout.sizes), view.layout.order);
    std::vector<Run> runs;
    size_t part = 0;
    int64_t unused = sizes[0];
    for (int64_t axis = 0; axis < view.rank() && view.count() > 0; ++axis) {
        for (int64_t left = view.dims[axis]; left > 1;) {
            if (unused == 1)
                unused = sizes[++part];
            const int64_t taken = std::min(left, unused);
            if (std::max(left, unused) % taken != 0)
                return std::nullopt;
            left /= taken;
            unused /= taken;
            runs.push_back({taken, strides[part] * unused, axis});
        }
    }
    return runs;
}

View untangled(const View& view) {
    return runsOf(view) ? view : View{view.builder, inPlainOrder(*view.builder, view.tensor, view.layout), view.dims};
}

View transposed(const View& view, const Dims& order) {
    if (Layout::of(view.dims, order).isPlain())
        return reshaped(view, permuted(view.dims, order));
    View result = untangled(view);
    std::vector<Run> runs = runsOf(result).value();
    const Dims places = inverseOf(order);
    std::ranges::stable_sort(runs, {}, [&](const Run& run) { return places[run.axis]; });
    result.dims = permuted(view.dims, order);
    result.layout = layoutOf(runs);
    return result;
}

View withRank(const View& view, int64_t rank) {
    Dims dims = view.dims;
    dims.insert(dims.begin(), std::max<int64_t>(rank - view.rank(), 0), 1);
    return reshaped(view, std::move(dims));
}

Dims memoryOrder(const View& view) {
    const std::optional<std::vector<Run>> runs = runsOf(view);
    if (!runs)
        return axesFrom(0, view.rank());
    Dims strides(view.dims.size(), INT64_MAX);
    for (const Run& run : *runs)
        strides[run.axis] = std::min(strides[run.axis], run.stride);
    Dims longAxes;
    Dims unitAxes;
    for (int64_t axis = 0; axis < view.rank(); ++axis)
        (view.dims[axis] == 1 ? unitAxes : longAxes).push_back(axis);
    std::ranges::stable_sort(longAxes, std::greater(), [&](int64_t axis) { return strides[axis]; });
    // Axes of size 1 lie anywhere, and so best where the tensor has them.
    const Dims stored = view.builder->dims(view.tensor);
    const bool isAlike = stored.size() == view.dims.size() && std::ranges::count(stored, 1) == std::ssize(unitAxes);
    auto nextLong = longAxes.begin();
    auto nextUnit = unitAxes.begin();
    Dims order;
    for (const int64_t size : isAlike ? stored : view.dims)
        order.push_back(size == 1 ? *nextUnit++ : *nextLong++);
    return order;
}

const View& leaderOf(const Views& operands) {
    const auto merit = [](const View& view) {
        Dims order = memoryOrder(view);
        std::erase_if(order, [&](int64_t axis) { return view.dims[axis] == 1; });
        const bool isWanted = !order.empty() && order.back() - view.rank() == view.builder->program().wantedInnermost;
        return std::tuple(!view.isConstant(), view.count() > 1 && isWanted, view.count());
    };
    // The size decides first unless the two are about as large, as the parts of a Concat are.
    const View* best = &operands.front();
    for (const View& view : std::span(operands).subspan(1)) {
        const bool isComparable = view.isConstant() != best->isConstant() ||
                                  std::max(view.count(), best->count()) / 4 < std::min(view.count(), best->count());
        if (isComparable ? merit(view) > merit(*best) : view.count() > best->count())
            best = &view;
    }
    return *best;
}

ValueId plain(const View& view) {
    Builder& builder = *view.builder;
    if (!view.layout.isPlain() && view.rank() <= maxPortableRank) {
        // Where whole axes change places, no RESHAPE is needed after the TRANSPOSE, and mostly none before.
        const Dims order = memoryOrder(view);
        const Dims sizes = permuted(view.dims, order);
        if (Layout::of(sizes, inverseOf(order)) == view.layout)
            return builder.transpose(builder.reshape(view.tensor, sizes), inverseOf(order));
    }
    return builder.reshape(inPlainOrder(builder, view.tensor, view.layout), view.dims);
}

ValueId storedAs(const View& view, const Dims& order) {
    return plain(transposed(view, order));
}

Tensor elementsOf(const View& constant) {
    return *constant.builder->constantOf(plain(constant));
}

Dims channelsLast(int64_t rank) {
    Dims order = axesFrom(0, rank);
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    return order;
}

} // namespace opscope::tflite::lowering
