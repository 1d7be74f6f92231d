#include "run/data/array_slicing.h"

#include "base/error.h"

#include <algorithm>

namespace opscope {
namespace {

bool sizesFit(std::span<const int64_t> sizes, std::span<const Dim> shape) {
    return std::ranges::equal(sizes, shape,
                              [](int64_t size, const Dim& dim) { return !dim.isKnown() || dim.size == size; });
}

Dims asOneRow(std::span<const int64_t> sizes) {
    Dims dims = {1};
    dims.insert(dims.end(), sizes.begin(), sizes.end());
    return dims;
}

std::optional<ArraySlicing> slicingOfKnownRank(std::span<const int64_t> array, const DataInput& input) {
    const std::span<const Dim> shape = *input.type.shape;
    const Dims whole(array.begin(), array.end());
    const std::span<const int64_t> rest = array.subspan(array.empty() ? 0 : 1);
    if (!input.isBatched) {
        if (sizesFit(array, shape))
            return ArraySlicing{1, whole, true};
        if (!array.empty() && sizesFit(rest, shape))
            return ArraySlicing{array[0], {rest.begin(), rest.end()}};
        return std::nullopt;
    }
    if (!array.empty() && sizesFit(rest, shape.subspan(1)))
        return ArraySlicing{array[0], asOneRow(rest), array[0] == shape[0].size};
    if (!array.empty() && sizesFit(rest, shape))
        return ArraySlicing{elementCount({array[0], array[1]}), asOneRow(rest.subspan(1))};
    if (sizesFit(array, shape.subspan(1)))
        return ArraySlicing{1, asOneRow(array), true};
    return std::nullopt;
}

/// Whether it would fit with its channels at the other end.
bool fitsInOtherLayout(Dims array, const DataInput& input) {
    if (array.size() < 3 || input.type.shape->size() < 3)
        return false;
    Dims other = array;
    std::rotate(array.end() - 3, array.end() - 1, array.end());
    std::rotate(other.end() - 3, other.end() - 2, other.end());
    return slicingOfKnownRank(array, input) || slicingOfKnownRank(other, input);
}

} // namespace

ArraySlicing slicingOf(const Dims& array, const DataInput& input, bool isOneSample, const QString& title) {
    if (!input.type.shape) {
        if (isOneSample || array.empty())
            return {1, array, true};
        return {array[0], asOneRow(std::span(array).subspan(1)), array[0] == 1};
    }
    if (const std::optional<ArraySlicing> slicing = slicingOfKnownRank(array, input))
        return *slicing;
    if (input.takesChannelsFirst) {
        DataInput planar = input;
        std::rotate(planar.type.shape->begin() + 1, planar.type.shape->end() - 1, planar.type.shape->end());
        if (std::optional<ArraySlicing> slicing = slicingOfKnownRank(array, planar)) {
            slicing->isChannelsFirst = true;
            return *slicing;
        }
    }
    QStringList sizes;
    for (const Dim& dim : *input.type.shape)
        sizes << toText(dim.text());
    QString message = fill(Text::tr("%1 has the shape %2, which does not fit the input `%3` of the shape [%4]."), title,
                           array, input.name(), sizes.join(", "));
    if (fitsInOtherLayout(array, input))
        message = fill(Text::tr("%1 It has its channels at the other end."), message);
    throw Error("%1", message);
}

} // namespace opscope
