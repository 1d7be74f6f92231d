// Operators whose result shape comes from the values of their inputs, which may be known only in part.

#include "ir/refusal.h"
#include "ops/shape_rules.h"
#include "ops/slice_range.h"
#include "ops/term_arithmetic.h"

#include <QStringList>

#include <algorithm>
#include <bit>
#include <cmath>

namespace opscope {
namespace {

/// The size that is left of `whole` when `part` is taken out. Nothing if no size would do.
std::optional<Dim> sizeLeft(Shape whole, Shape part) {
    // Equal sizes cancel before they are multiplied out.
    for (Dim& dim : part) {
        const auto same = dim.isKnown() || dim.isUnknown() ? whole.end() : std::ranges::find(whole, dim);
        if (same != whole.end())
            *same = dim = {1};
    }
    const SizeExpr total = elementCountOf(whole);
    const SizeExpr taken = elementCountOf(part);
    if (total.number() && taken.number() && (taken.number() == 0 || *total.number() % *taken.number() != 0))
        return std::nullopt;
    return Dim::of(floorDiv(total, taken));
}

/// Whether the size is 0 for a decoder's first token, as the names of its symbols suggest.
bool isOfEmptyCache(const SizeExpr& size) {
    const auto atFirst = [](const std::string& symbol) -> SizeExpr {
        return symbol.find("past") != std::string::npos || symbol.find("cache") != std::string::npos ? 0 : 1024;
    };
    return size.substituted(atFirst).number() == 0;
}

/// Whether the size comes from elsewhere, so that it can be 0 while the input has elements.
bool isZeroOnItsOwn(const SizeExpr& size, const Shape& input) {
    if (std::ranges::find(input, Dim::of(size)) != input.end() || std::ranges::any_of(input, &Dim::isUnknown))
        return false;
    const std::vector<std::string> own = size.symbols();
    const auto shares = [&](const Dim& dim) {
        return std::ranges::any_of(SizeExpr(dim).symbols(),
                                   [&](const std::string& symbol) { return std::ranges::binary_search(own, symbol); });
    };
    return std::ranges::none_of(input, shares) && !isAtLeast(size, 1);
}

/// Whether a computed size can be -1 for inputs that are not empty.
bool mayAskForTheRest(const SizeExpr& size) {
    const auto positive = [](const std::string& symbol) { return SizeExpr::symbol(symbol) + 1; };
    return !isAtLeast(size, 0) && !isAtLeast(size.substituted(positive), 0);
}

/// However it was computed, a lone unknown size is what the others leave, unless one of those is 0.
void addOnlyUnknownSize(const Shape& input, const Terms& terms, Shape& shape) {
    if (std::ranges::count_if(shape, &Dim::isUnknown) != 1)
        return;
    const size_t axis = std::ranges::find_if(shape, &Dim::isUnknown) - shape.begin();
    shape[axis] = {1};
    const bool leavesOne = std::ranges::all_of(shape, [](const Dim& dim) { return dim.size > 0; });
    const Dim left = sizeLeft(input, shape).value_or(Dim());
    shape[axis] = leavesOne || left == dimOf(terms[axis]) ? left : Dim();
}

std::optional<Terms> requestedShape(const Operation& operation) {
    if (operation.has(1))
        return operation.terms(1);
    Terms terms;
    for (const int64_t size : operation.node.intsOr("shape"))
        terms.push_back({size});
    return terms;
}

[[noreturn]] void refuseReshape(const Operation& operation, const Terms& terms) {
    QStringList sizes;
    for (const Term& term : terms)
        sizes << (term.number() ? toText(*term.number()) : QStringLiteral("?"));
    throw Refusal("reshape-does-not-fit",
                  fill(Text::tr("%1 cannot be reshaped to [%2]."), operation.type(0).text(), sizes.join(u", ")));
}

std::optional<Types> reshape(const Operation& operation) {
    const std::optional<Terms> terms = requestedShape(operation);
    if (!terms)
        return Types{{operation.type(0).element}};
    const bool zeroCopies = operation.node.intOr("allowzero", 0) == 0;
    Shape rest = operation.shape(0).value_or(Shape());
    Shape shape(terms->size());
    Shape given;
    given.reserve(shape.size());
    std::optional<size_t> open;
    const bool hasOpen = std::ranges::count(*terms, -1, &Term::number) > 0;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        const Term& term = (*terms)[axis];
        if (term.number() == 0 && zeroCopies) {
            if (!operation.shape(0))
                continue;
            if (axis >= rest.size())
                refuseReshape(operation, *terms);
            // A copied size drops out of both counts, known or not.
            shape[axis] = std::exchange(rest[axis], Dim{1});
        } else if (term.number().value_or(0) >= 0) {
            shape[axis] = hasOpen || term.isSize || !mayAskForTheRest(term.value) ? dimOf(term) : Dim();
            // A computed 0 copies too. For an empty input, the node would fail with no -1 to make up for that.
            if (zeroCopies && axis < rest.size() && !term.number() && !shape[axis].isUnknown() &&
                shape[axis] != rest[axis] &&
                ((hasOpen && isOfEmptyCache(term.value)) || isZeroOnItsOwn(term.value, *operation.shape(0))))
                shape[axis] = Dim::of(term.value + rest[axis] * (1 - oneIfPositive(term.value)));
            given.push_back(shape[axis]);
        } else if (term.number() != -1 || std::exchange(open, axis)) {
            refuseReshape(operation, *terms);
        }
    }
    if (operation.shape(0) && open) {
        const std::optional<Dim> left = sizeLeft(std::move(rest), std::move(given));
        if (!left)
            refuseReshape(operation, *terms);
        shape[*open] = *left;
    } else if (operation.shape(0)) {
        addOnlyUnknownSize(*operation.shape(0), *terms, shape);
    }
    ValueType result{operation.type(0).element, std::move(shape)};
    const std::optional<Dims> before = operation.type(0).dims();
    const std::optional<Dims> after = result.dims();
    if (before && after && elementCount(*before) != elementCount(*after))
        refuseReshape(operation, *terms);
    return Types{std::move(result)};
}

/// Unlike ONNX's rule, keeps the other axes when the bounds are not known.
std::optional<Types> slice(const Operation& operation) {
    const std::optional<Terms> starts = operation.terms(1);
    const std::optional<Terms> ends = operation.terms(2);
    if (!operation.shape(0) || !starts || !ends)
        return std::nullopt;
    // ONNX's rule takes axes or steps of an unknown shape for omitted ones.
    if (!operation.isKnownOrOmitted(3) || !operation.isKnownOrOmitted(4))
        return Types{{operation.type(0).element, Shape(operation.shape(0)->size())}};
    Dims axes = operation.integers("axes", 3);
    const Dims steps = operation.integers("steps", 4);
    const size_t count = starts->size();
    if (ends->size() != count || (!axes.empty() && axes.size() != count) || (!steps.empty() && steps.size() != count))
        throw Refusal("slice-malformed", Text::tr("The starts, ends, axes and steps of a slice differ in number."));
    Shape shape = *operation.shape(0);
    axes = checkedAxes(axes.empty() ? axesFrom(0, std::ssize(*starts)) : axes, std::ssize(shape));
    for (size_t i = 0; i < count; ++i)
        shape[axes[i]] = slicedDim(shape[axes[i]], (*starts)[i], (*ends)[i], steps.empty() ? 1 : steps[i]);
    return Types{{operation.type(0).element, std::move(shape)}};
}

Dim openRangeLength(const Operation& operation) {
    Term bounds[3];
    for (size_t input = 0; input < 3; ++input) {
        const std::optional<Terms> terms = numericTerms(operation, input);
        // A float that has been rounded may give one more.
        if (!terms || terms->size() != 1 || !std::has_single_bit(static_cast<uint64_t>(terms->front().divisor)))
            return {};
        bounds[input] = terms->front();
    }
    const auto& [start, limit, delta] = bounds;
    const SizeExpr distance = (limit.value * start.divisor - start.value * limit.divisor) * delta.divisor;
    const SizeExpr length = ceilDiv(distance, delta.value * start.divisor * limit.divisor);
    return Dim::of(start.number() == 0 && limit.isSize && delta.isNotNegative() ? length : maxOf(length, 0));
}

Dim rangeLength(const Operation& operation) {
    double numbers[3];
    for (size_t input = 0; input < 3; ++input) {
        const Tensor* scalar = operation.known(input);
        if (scalar && scalar->count() != 1)
            throw Refusal("setting-not-scalar",
                          fill(Text::tr("Range takes single numbers, not %1."), operation.type(input).text()));
        numbers[input] = scalar ? scalar->doubles()[0] : NAN;
    }
    const auto [start, limit, delta] = numbers;
    if (delta == 0)
        throw Refusal("range-step-zero", Text::tr("A range cannot have a step of 0."));
    // ONNX Runtime subtracts in the tensor's own type.
    const bool isSingle = operation.type(0).element == ElementType::Float32;
    const double distance = isSingle ? static_cast<float>(limit - start) : limit - start;
    if (const double length = std::ceil(distance / delta); length < 0x1p62)
        return {static_cast<int64_t>(std::max(length, 0.0))};
    return openRangeLength(operation);
}

std::optional<Types> range(const Operation& operation) {
    return Types{{operation.type(0).element, Shape{rangeLength(operation)}}};
}

} // namespace

ShapeRules reshapingRules() {
    return {{"Range", range}, {"Reshape", reshape}, {"Slice", slice}};
}

} // namespace opscope
