#include "formats/daq/lowering/movement.h"

#include "formats/daq/lowering/arrange.h"
#include "formats/mapped.h"
#include "ir/tensor_moves.h"

#include <algorithm>

namespace opscope::convert {
namespace {

/// Up to this many slices are cheaper than first giving an axis a stored axis to itself.
constexpr int64_t fewSlices = 8;

/// Where an axis lies in order within one stored axis: as that axis's pieces from `begin` to `end`.
struct Place {
    int stored = 0;
    int64_t begin = 0;
    int64_t end = 0;
};

int storedAxisOf(const Layout& layout, int64_t axis) {
    const auto holds = [axis](const Pieces& pile) { return std::ranges::find(pile, axis, &Piece::axis) != pile.end(); };
    return static_cast<int>(std::ranges::find_if(layout, holds) - layout.begin());
}

/// The stored axis on top of which an axis of size 1 should grow.
int homeOf(const View& x, const Layout& layout, int64_t axis) {
    constexpr std::array imageAxes = {0, 3, 1, 2};
    const int first = 4 - x.builder->rank(x.operand);
    const int natural = x.rank() == 4 ? imageAxes[axis] : static_cast<int>(std::max<int64_t>(axis + 4 - x.rank(), 0));
    if (layout[natural].empty() && natural >= first)
        return natural;
    // On top of the next axis it keeps the flat order.
    for (int64_t next = axis + 1; next < x.rank(); ++next) {
        if (const int stored = storedAxisOf(layout, next); stored < 4)
            return stored > first && layout[stored - 1].empty() ? stored - 1 : stored;
    }
    return 3;
}

std::optional<Place> placeOf(const View& x, const Layout& layout, int64_t axis) {
    const int stored = storedAxisOf(layout, axis);
    if (stored == 4)
        return Place{homeOf(x, layout, axis)};
    const Pieces& pile = layout[stored];
    const auto begin = std::ranges::find(pile, axis, &Piece::axis);
    const auto end = std::find_if(begin, pile.end(), [axis](const Piece& piece) { return piece.axis != axis; });
    if (!isWholeAxis({begin, end}, x.dims, axis))
        return std::nullopt;
    return Place{stored, begin - pile.begin(), end - pile.begin()};
}

/// The layout once the axis at `place` has the size that `dims` gives it.
Layout resized(Layout layout, const Place& place, const Dims& dims, int64_t axis) {
    Pieces& pile = layout[place.stored];
    const Pieces whole = wholeAxis(dims, axis);
    pile.insert(pile.erase(pile.begin() + place.begin, pile.begin() + place.end), whole.begin(), whole.end());
    return layout;
}

/// Positions along an axis as positions along the stored axis that it shares with others.
Positions storedPositions(const Layout& layout, const Place& place, const Positions& positions) {
    const std::span<const Piece> pile = layout[place.stored];
    const int64_t outer = sizeOf(pile.first(place.begin));
    const int64_t inner = sizeOf(pile.subspan(place.end));
    const int64_t block = sizeOf(pile) / outer;
    const int64_t count = std::ssize(positions);
    return listPositions(elementCount({outer, count, inner}), [&](int64_t i) {
        const int64_t position = positions[i / inner % count];
        return position == outside ? outside : i / inner / count * block + position * inner + i % inner;
    });
}

View takeFromConstant(const View& x, int64_t axis, Positions positions, float filler) {
    x.builder->spend(keptNumberWork * std::ssize(positions));
    if (filler == 0)
        return withConstant(x, picked(*x.constant, axis, std::move(positions)));
    Dims row = x.dims;
    row[axis] = 1;
    std::ranges::replace(positions, outside, x.dims[axis]);
    const Tensor extended = concatenated({*x.constant, Tensor::splat(filler, row)}, axis);
    View result = withConstant(x, picked(extended, axis, std::move(positions)));
    result.quantization.reset();
    return result;
}

} // namespace

View transpose(View x, const std::vector<int64_t>& order) {
    if (x.constant)
        return withConstant(x, transposed(*x.constant, order));
    Layout layout = layoutOf(x);
    Dims dims = mapped(order, [&](int64_t axis) { return x.dims[axis]; });
    for (Pieces& pile : layout) {
        for (Piece& piece : pile)
            piece.axis = std::ranges::find(order, piece.axis) - order.begin();
    }
    View result = storedView(*x.builder, x.operand, std::move(dims), layout);
    result.maker = x.maker;
    return result;
}

View withLeadingOnes(View x, int64_t rank) {
    Dims dims = x.dims;
    dims.insert(dims.begin(), std::max<int64_t>(rank - x.rank(), 0), 1);
    return reshape(std::move(x), std::move(dims));
}

View alongAxis(View vector, int64_t axis, int64_t rank) {
    Dims dims(std::max<int64_t>(rank - axis, 1), 1);
    dims[0] = elementCount(vector.dims);
    return reshape(std::move(vector), std::move(dims));
}

View take(View x, int64_t axis, const Positions& positions, float filler) {
    if (positions.empty())
        throw Refusal("empty-result", Text::tr("Its result is empty; daq has no empty tensors."),
                      Text::tr("Remove the empty branch from the model, or give it other input shapes."));
    x.builder->spend(listedPositionWork * std::ssize(positions));
    if (std::ssize(positions) == x.dims[axis] && positions == listPositions(x.dims[axis], std::identity()))
        return x;
    if (x.constant)
        return takeFromConstant(x, axis, positions, filler);

    Layout layout = layoutOf(x);
    std::optional<Place> place = placeOf(x, layout, axis);
    Positions stored = place ? storedPositions(layout, *place, positions) : Positions();
    x.builder->spend(listedPositionWork * std::ssize(stored));
    if (!place || countSlices(stored) > countSlices(positions) + fewSlices) {
        layout = isolate(x, axis);
        place = placeOf(x, layout, axis);
        stored = storedPositions(layout, *place, positions);
    }
    Dims dims = x.dims;
    dims[axis] = std::ssize(positions);
    const OperandId result = pick(*x.builder, store(x, layout), place->stored, stored, filler);
    return storedView(*x.builder, result, dims, resized(layout, *place, dims, axis));
}

View takeRange(View x, int64_t axis, Range range) {
    if (x.constant && range.count > 0)
        return withConstant(x, sliced(*x.constant, axis, range.start, range.count, range.step));
    return take(std::move(x), axis,
                listPositions(range.count, [&](int64_t i) { return range.start + i * range.step; }));
}

View concat(std::vector<View> parts, int64_t axis) {
    if (parts.size() == 1)
        return parts[0];
    // The largest computed part decides the layout.
    View& lead =
        *std::ranges::max_element(parts, {}, [axis](const View& part) { return part.constant ? 0 : part.dims[axis]; });
    Layout layout = layoutOf(lead);
    std::optional<Place> place = placeOf(lead, layout, axis);
    if (!place || place->begin > 0) {
        layout = isolate(lead, axis);
        place = placeOf(lead, layout, axis);
    }
    Dims dims = lead.dims;
    int64_t total = 0;
    std::vector<OperandId> operands;
    for (const View& part : parts) {
        if (part.rank() == lead.rank())
            dims[axis] = part.dims[axis];
        if (part.dims != dims)
            throw Refusal("shapes-do-not-join",
                          fill(Text::tr("Its inputs of shapes %1 and %2 cannot be joined."), lead.dims, part.dims));
        total += dims[axis];
        operands.push_back(store(part, resized(layout, *place, dims, axis)));
    }
    dims[axis] = total;
    return storedView(*lead.builder, lead.builder->concat(std::move(operands), place->stored), dims,
                      resized(layout, *place, dims, axis));
}

View expand(View x, const Dims& dims, const Layout* like) {
    x = withLeadingOnes(std::move(x), std::ssize(dims));
    if (broadcastDims(x.dims, dims) != dims)
        throw Refusal("shape-does-not-stretch",
                      fill(Text::tr("An input of shape %1 cannot be stretched to %2."), x.dims, dims));
    if (x.constant && x.dims != dims)
        return withConstant(x, broadcastTo(*x.constant, dims));
    for (int64_t axis = x.rank() - 1; axis >= 0; --axis) {
        if (x.dims[axis] == dims[axis])
            continue;
        const Layout layout = layoutOf(x);
        const Place place{like ? storedAxisOf(*like, axis) : homeOf(x, layout, axis)};
        const OperandId grown = x.builder->repeat(store(x, layout), place.stored, dims[axis]);
        x.dims[axis] = dims[axis];
        x = storedView(*x.builder, grown, x.dims, resized(layout, place, x.dims, axis));
    }
    return x;
}

} // namespace opscope::convert
