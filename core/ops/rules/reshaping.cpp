// Operators whose result shape comes from the values of their inputs, which may be known only in part.

#include "ir/refusal.h"
#include "ops/shape_rules.h"
#include "ops/slice_range.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

/// An element count as a number times symbols.
struct Product {
    Dims sizes;
    std::vector<std::string> symbols; ///< Empty ones stand for sizes without a name.

    void multiply(const Dim& dim) {
        if (dim.isKnown())
            sizes.push_back(dim.size);
        else
            symbols.push_back(dim.symbol);
    }
};

/// The size that is left of `whole` when `part` is taken out. Nothing if no size would do.
std::optional<Dim> quotient(Product whole, const Product& part) {
    for (const std::string& symbol : part.symbols) {
        const auto same = std::ranges::find(whole.symbols, symbol);
        if (symbol.empty() || same == whole.symbols.end())
            return Dim();
        whole.symbols.erase(same);
    }
    const int64_t total = elementCount(whole.sizes);
    const int64_t taken = elementCount(part.sizes);
    if (!whole.symbols.empty())
        return whole.symbols.size() == 1 && total == taken ? Dim{-1, whole.symbols[0]} : Dim();
    if (total == INT64_MAX)
        return Dim();
    return taken != 0 && total % taken == 0 ? std::optional(Dim{total / taken}) : std::nullopt;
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
    Product given;
    std::optional<size_t> open;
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
            shape[axis] = dimOf(term);
            given.multiply(shape[axis]);
        } else if (term.number() != -1 || std::exchange(open, axis)) {
            refuseReshape(operation, *terms);
        }
    }
    if (operation.shape(0) && open) {
        Product whole;
        for (const Dim& dim : rest)
            whole.multiply(dim);
        const std::optional<Dim> left = quotient(std::move(whole), given);
        if (!left)
            refuseReshape(operation, *terms);
        shape[*open] = *left;
    }
    ValueType result{operation.type(0).element, std::move(shape)};
    const std::optional<Dims> before = operation.type(0).dims();
    const std::optional<Dims> after = result.dims();
    if (before && after && elementCount(*before) != elementCount(*after))
        refuseReshape(operation, *terms);
    return Types{std::move(result)};
}

Dim slicedDim(const Dim& dim, const Term& start, const Term& end, int64_t step) {
    if (dim.isKnown() && start.number() && end.number())
        return {sliceRange(dim.size, *start.number(), *end.number(), step).count};
    const bool reachesEnd = end.number() >= INT32_MAX || (!dim.symbol.empty() && dimOf(end) == dim);
    return start.number() == 0 && step == 1 && reachesEnd ? dim : Dim();
}

/// Unlike ONNX's rule, keeps the other axes when the bounds are not known.
std::optional<Types> slice(const Operation& operation) {
    const std::optional<Terms> starts = operation.terms(1);
    const std::optional<Terms> ends = operation.terms(2);
    if (!operation.shape(0) || !starts || !ends || !operation.isKnownOrOmitted(3) || !operation.isKnownOrOmitted(4))
        return std::nullopt;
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
    const std::optional<Terms> end = operation.terms(1);
    return start == 0 && delta == 1 && end && end->size() == 1 ? dimOf(end->front()) : Dim();
}

std::optional<Types> range(const Operation& operation) {
    return Types{{operation.type(0).element, Shape{rangeLength(operation)}}};
}

} // namespace

ShapeRules reshapingRules() {
    return {{"Range", range}, {"Reshape", reshape}, {"Slice", slice}};
}

} // namespace opscope
