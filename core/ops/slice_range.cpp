#include "ops/slice_range.h"

#include "ir/refusal.h"
#include "ops/term_arithmetic.h"

#include <algorithm>

namespace opscope {
namespace {

enum class Symbols { MayBeZero, ArePositive };

bool isShownNotNegative(const SizeExpr& number, Symbols symbols) {
    const auto positive = [](const std::string& symbol) { return SizeExpr::symbol(symbol) + 1; };
    return isAtLeast(symbols == Symbols::ArePositive ? number.substituted(positive) : number, 0);
}

bool countsFromFront(const Term& bound, Symbols symbols) {
    return bound.isSize || isShownNotNegative(bound.value, symbols);
}

/// Not yet clamped. No open size is taken to reach the largest int32.
SizeExpr positionFromFront(const Term& bound, const SizeExpr& size, Symbols symbols) {
    if (const int64_t number = bound.number().value_or(0); number >= INT32_MAX || number <= -INT32_MAX)
        return number > 0 ? size : -1;
    if (countsFromFront(bound, symbols))
        return bound.value;
    return bound.value + (isShownNotNegative(-1 - bound.value, symbols) ? size : size * oneIfPositive(0 - bound.value));
}

SizeExpr slicedSize(const SizeExpr& size, const Term& start, const Term& end, int64_t step, Symbols symbols) {
    const SizeExpr first = positionFromFront(start, size, symbols);
    const SizeExpr stride = std::abs(std::clamp<int64_t>(step, -INT32_MAX, INT32_MAX));
    if (step < 0) {
        const bool goesAllTheWay = end.number() == INT32_MAX || end.number() == INT64_MAX;
        const SizeExpr last = goesAllTheWay ? -1 : maxOf(positionFromFront(end, size, symbols), -1);
        const SizeExpr distance = minOf(maxOf(first, 0), size - 1) - last;
        return ceilDiv(distance == size ? size : maxOf(distance, 0), stride);
    }
    const SizeExpr last = minOf(positionFromFront(end, size, symbols), size);
    const bool startsInside = countsFromFront(start, symbols);
    const SizeExpr distance = startsInside ? last - first : minOf(last, last - first);
    // These cannot be negative, even if the expression of the size could.
    const bool isOrdered = (start.number() == 0 && end.isNotNegative()) ||
                           (!startsInside && start.number() && last == size) || distance == size;
    return ceilDiv(isOrdered ? distance : maxOf(distance, 0), stride);
}

} // namespace

SliceRange sliceRange(int64_t size, int64_t start, int64_t end, int64_t step) {
    if (step == 0)
        throw Refusal("slice-step-zero", Text::tr("A slice cannot have a step of 0."));
    if (size == 0)
        return {};
    const auto placed = [size](int64_t position, int64_t least, int64_t most) {
        return std::clamp(position < 0 ? position + size : position, least, most);
    };
    step = std::clamp(step, -size, size);
    start = placed(start, 0, step > 0 ? size : size - 1);
    // ONNX Runtime takes the largest integers to mean "as far as it goes", in either direction.
    if (step < 0 && (end == INT32_MAX || end == INT64_MAX))
        end = INT64_MIN;
    end = step > 0 ? placed(end, 0, size) : placed(end, -1, size - 1);
    const int64_t distance = step > 0 ? end - start : start - end;
    return {start, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0, step};
}

Dim slicedDim(const Dim& dim, const Term& start, const Term& end, int64_t step) {
    if (step == 0 || (dim.isKnown() && start.number() && end.number()))
        return {sliceRange(dim.size, start.number().value_or(0), end.number().value_or(0), step).count};
    const SizeExpr exact = slicedSize(dim, start, end, step, Symbols::MayBeZero);
    const auto isPlain = [](const Term& bound) { return bound.number() || bound.isNotNegative(); };
    if (isPlain(start) && isPlain(end))
        return Dim::of(exact);
    // A bound such as `n - 1` changes its sign only at 0, and mostly gives the same there.
    const SizeExpr simple = slicedSize(dim, start, end, step, Symbols::ArePositive);
    const auto holdsAtZero = [&](const Term& bound) {
        return std::ranges::all_of(bound.value.symbols(), [&](const std::string& symbol) {
            const SizeExpr there = exact.with({{symbol, 0}});
            const bool canRun = SizeExpr(dim).at({{symbol, 0}}).value_or(0) >= 0;
            return !canRun || (!there.isUnknown() && there == simple.with({{symbol, 0}}));
        });
    };
    return Dim::of(holdsAtZero(start) && holdsAtZero(end) ? simple : exact);
}

} // namespace opscope
