// Operators that pick or place elements by index.

#include "ir/refusal.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"

#include <algorithm>
#include <cstring>

namespace opscope {
namespace {

int64_t checkedIndex(int64_t index, int64_t size) {
    if (index < -size || index >= size)
        throw Refusal("index-out-of-range",
                      fill(Text::tr("The index %1 lies outside an axis of size %2."), index, size));
    return index < 0 ? index + size : index;
}

int64_t countOf(const Dims& dims, int64_t first, int64_t last) {
    return elementCount({dims.begin() + first, dims.begin() + last});
}

/// Finds the flat places in `dims` that a tensor of indices names.
using Locator = std::function<Dims(const Tensor& indices)>;

/// A recipe for the blocks of `length` elements that start at the located places.
Tensor gathered(const Evaluation& call, int64_t length, Locator locate) {
    const int64_t size = byteCount(call[0].type(), 1);
    auto recipe = [=, data = call[0], indices = call[1], locate = std::move(locate)](std::span<char> into) {
        const Dims places = locate(indices);
        const Bytes bytes = data.bytes();
        for (int64_t i = 0; i < std::ssize(places); ++i)
            std::memcpy(into.data() + i * length * size, bytes.data() + places[i] * size, length * size);
    };
    return Tensor::deferred(call[0].type(), call.resultDims(), std::move(recipe));
}

/// A recipe for the data with blocks of `length` updates written at the located places.
Tensor scattered(const Evaluation& call, int64_t length, Locator locate) {
    const int64_t size = byteCount(call[0].type(), 1);
    auto recipe = [=, data = call[0], indices = call[1], updates = call[2],
                   locate = std::move(locate)](std::span<char> into) {
        const Dims places = locate(indices);
        const Bytes bytes = updates.reshaped({std::ssize(places), length}).bytes();
        data.read(0, into);
        for (int64_t i = 0; i < std::ssize(places); ++i)
            std::memcpy(into.data() + places[i] * size, bytes.data() + i * length * size, length * size);
    };
    return Tensor::deferred(call[0].type(), call[0].dims(), std::move(recipe));
}

Results gather(const Evaluation& call) {
    const Dims& dims = call[0].dims();
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), call.rank());
    const int64_t length = countOf(dims, axis + 1, call.rank());
    if (isSmallAndLoaded(call[1])) { // Else a bad index would show only when the result is written.
        for (const int64_t index : call[1].ints())
            checkedIndex(index, dims[axis]);
    }
    const auto locate = [length, blocks = countOf(dims, 0, axis), size = dims[axis]](const Tensor& indices) {
        const Dims positions = indices.ints();
        Dims places;
        for (int64_t block = 0; block < blocks; ++block) {
            for (const int64_t position : positions)
                places.push_back((block * size + checkedIndex(position, size)) * length);
        }
        return places;
    };
    return {gathered(call, length, locate)};
}

/// Each index replaces one coordinate of its own place.
Locator elementLocator(const Evaluation& call) {
    if (std::ssize(call[1].dims()) != call.rank())
        throw Refusal("indices-do-not-fit",
                      fill(Text::tr("The indices %1 do not fit the data %2."), call[1].dims(), call[0].dims()));
    const int64_t axis = checkedAxis(call.node.intOr("axis", 0), call.rank());
    return [axis, dims = call[0].dims()](const Tensor& indices) {
        const Dims strides = stridesOf(dims);
        Dims places = indices.ints();
        for (int64_t i = 0; i < std::ssize(places); ++i) {
            int64_t place = 0;
            for (int64_t each = std::ssize(dims) - 1, rest = i; each >= 0; rest /= indices.dims()[each--]) {
                const int64_t position = each == axis ? places[i] : rest % indices.dims()[each];
                place += checkedIndex(position, dims[each]) * strides[each];
            }
            places[i] = place;
        }
        return places;
    };
}

/// Each row of indices gives the coordinates that follow the batch axes. Also returns the length of a block.
std::pair<int64_t, Locator> tupleLocator(const Evaluation& call) {
    const Dims& dims = call[0].dims();
    const Dims& indexDims = call[1].dims();
    const int64_t batchAxes = call.node.intOr("batch_dims", 0);
    if (batchAxes < 0 || batchAxes >= std::ssize(indexDims) || indexDims.back() < 1 ||
        indexDims.back() > call.rank() - batchAxes ||
        !std::equal(dims.begin(), dims.begin() + batchAxes, indexDims.begin()))
        throw Refusal("indices-do-not-fit", fill(Text::tr("The indices %1 do not fit the data %2."), indexDims, dims));
    const int64_t depth = indexDims.back();
    const int64_t length = countOf(dims, batchAxes + depth, call.rank());
    const int64_t perBatch = countOf(indexDims, batchAxes, std::ssize(indexDims) - 1);
    return {length, [=](const Tensor& indices) {
                const Dims positions = indices.ints();
                Dims places;
                for (int64_t row = 0; row < std::ssize(positions) / depth; ++row) {
                    int64_t place = row / perBatch;
                    for (int64_t i = 0; i < depth; ++i) {
                        const int64_t size = dims[batchAxes + i];
                        place = place * size + checkedIndex(positions[row * depth + i], size);
                    }
                    places.push_back(place * length);
                }
                return places;
            }};
}

Results gatherElements(const Evaluation& call) {
    return {gathered(call, 1, elementLocator(call))};
}

Results gatherTuples(const Evaluation& call) {
    auto [length, locate] = tupleLocator(call);
    return {gathered(call, length, std::move(locate))};
}

bool overwrites(const Evaluation& call) {
    return call.node.stringOr("reduction", "none") == "none";
}

Results scatterElements(const Evaluation& call) {
    return overwrites(call) ? Results{scattered(call, 1, elementLocator(call))} : Results();
}

Results scatterTuples(const Evaluation& call) {
    auto [length, locate] = tupleLocator(call);
    return overwrites(call) ? Results{scattered(call, length, std::move(locate))} : Results();
}

Results triangle(const Evaluation& call) {
    if (call.rank() < 2)
        return {};
    const int64_t diagonal = call.has(1) ? call[1].reshaped({}).ints()[0] : 0;
    const bool keepsUpper = call.node.intOr("upper", 1) != 0;
    return {Tensor::deferred(call[0].type(), call[0].dims(), [=, data = call[0]](std::span<char> into) {
        const int64_t size = byteCount(data.type(), 1);
        const int64_t columns = data.dims().back();
        const int64_t rows = data.dims().end()[-2];
        data.read(0, into);
        for (int64_t i = 0; i < std::ssize(into) / size; ++i) {
            const int64_t offset = i % columns - i / columns % rows;
            if (keepsUpper ? offset < diagonal : offset > diagonal)
                std::memset(into.data() + i * size, 0, size);
        }
    })};
}

/// Old exporters write a range as the NonZero of a row of ones.
Results nonZero(const Evaluation& call) {
    if (call.rank() == 0 || !canStore(call[0].type()))
        return {};
    const std::vector<double> numbers = call[0].doubles();
    const Dims strides = stridesOf(call[0].dims());
    Dims coordinates;
    for (int64_t axis = 0; axis < call.rank(); ++axis) {
        for (int64_t i = 0; i < std::ssize(numbers); ++i) {
            if (numbers[i] != 0)
                coordinates.push_back(i / strides[axis] % call[0].dims()[axis]);
        }
    }
    return {Tensor::fromInts({call.rank(), std::ssize(coordinates) / call.rank()}, coordinates)};
}

template <Results (*Move)(const Evaluation&)>
Results ifMovable(const Evaluation& call) {
    return canMove(call[0].type()) ? Move(call) : Results();
}

} // namespace

Evaluators indexingEvaluators() {
    return {
        {"Gather", {ifMovable<gather>}},           {"GatherElements", {ifMovable<gatherElements>}},
        {"GatherND", {ifMovable<gatherTuples>}},   {"NonZero", {nonZero, 0}},
        {"Scatter", {ifMovable<scatterElements>}}, {"ScatterElements", {ifMovable<scatterElements>}},
        {"ScatterND", {ifMovable<scatterTuples>}}, {"Trilu", {ifMovable<triangle>, 1}},
    };
}

} // namespace opscope
