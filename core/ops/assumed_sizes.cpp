#include "ops/assumed_sizes.h"

#include <algorithm>
#include <bit>

namespace opscope {
namespace {

/// A computed 0 copies a size of the input, and a computed -1 asks for the rest.
void doubtReshaped(const Operation& operation, Shape& result) {
    const std::optional<Terms> terms = operation.has(1) ? operation.terms(1) : std::nullopt;
    if (!terms || terms->size() != result.size())
        return;
    const std::optional<Shape>& input = operation.shape(0);
    const auto isPositive = [](const Dim& dim) { return dim.size > 0; };
    // Whatever was asked for, a lone open size is what the others leave.
    if (input && std::ranges::count_if(result, isPositive) + 1 == std::ssize(result) &&
        std::ranges::count(*terms, -1, &Term::number) == 0 && elementCountOf(*input) == elementCountOf(result))
        return;
    const bool zeroCopies = operation.node.intOr("allowzero", 0) == 0;
    const auto rest = std::ranges::find(*terms, -1, &Term::number);
    for (size_t axis = 0; axis < result.size(); ++axis) {
        const Term& term = (*terms)[axis];
        if (term.number() || term.value.isUnknown())
            continue;
        const bool hasOtherToCopy = !input || (axis < input->size() && (*input)[axis] != dimOf(term));
        if ((rest == terms->end() && !term.isNotNegative()) ||
            (zeroCopies && hasOtherToCopy && !isAtLeast(term.value, 1))) {
            result[axis] = {};
            if (rest != terms->end())
                result[rest - terms->begin()] = {};
        }
    }
}

/// A pool of an empty batch takes empty images too, and ONNX Runtime multiplies by a scale in float32, even by 1.
void doubtSampled(const Operation& operation, Shape& result) {
    const bool isPool = operation.node.op.ends_with("Pool");
    if (!isPool && operation.has(3))
        return;
    for (size_t axis = 0; axis < result.size(); ++axis) {
        const std::optional<Shape>& input = operation.shape(0);
        if (!result[axis].isKnown() && !(isPool && input && axis < input->size() && (*input)[axis] == result[axis]))
            result[axis] = {};
    }
}

/// ONNX Runtime does not compare the sizes of an empty part with the others.
void doubtJoined(const Operation& operation, Shape& result) {
    const auto isPositive = [](const Dim& dim) { return isAtLeast(dim, 1); };
    const size_t joined = checkedAxis(operation.node.intOr("axis", 1), std::ssize(result));
    for (size_t axis = 0; axis < result.size(); ++axis) {
        bool allAgree = true;
        bool isSettled = axis == joined;
        for (size_t input = 0; input < operation.node.inputs.size() && !isSettled; ++input) {
            const std::optional<Shape>& part = operation.shape(input);
            const bool agrees = part && axis < part->size() && (*part)[axis] == result[axis];
            allAgree = allAgree && agrees;
            isSettled = agrees && std::ranges::all_of(*part, isPositive);
        }
        if (!allAgree && !isSettled)
            result[axis] = {};
    }
}

/// Without a trip, ONNX Runtime makes each size of a stacked result 0 that it does not know beforehand.
void doubtStacked(const Operation& operation, Types& types) {
    for (size_t output = std::max<size_t>(operation.node.inputs.size(), 2) - 2; output < types.size(); ++output) {
        if (std::optional<Shape>& shape = types[output].shape; shape && !shape->empty() && !isAtLeast((*shape)[0], 1))
            std::fill(shape->begin() + 1, shape->end(), Dim());
    }
}

/// Broadcasting takes a piece of a table to have the size that it was cut to, but past the table's end it is empty.
bool mayRunOut(const SizeExpr& size) {
    const SizeExpr uncapped = size.withoutCaps();
    return uncapped != size && !isAtLeast(size, minOf(uncapped, 1));
}

} // namespace

bool forgetAssumedSizes(const Operation& operation, Types& types) {
    const Node& node = operation.node;
    const Types before = types;
    if (node.is("Loop"))
        doubtStacked(operation, types);
    for (ValueType& type : types) {
        if (!type.shape)
            continue;
        if (node.is("Reshape"))
            doubtReshaped(operation, *type.shape);
        else if (node.is("Concat"))
            doubtJoined(operation, *type.shape);
        else if (node.op.ends_with("Pool") || node.op == "Resize" || node.op == "Upsample")
            doubtSampled(operation, *type.shape);
        for (Dim& dim : *type.shape) {
            if (!dim.expression.isUnknown() && mayRunOut(dim.expression))
                dim = {};
        }
    }
    return !std::ranges::equal(types, before, {}, &ValueType::shape, &ValueType::shape);
}

bool forgetAssumedTerms(ElementType element, Terms& terms) {
    bool forgets = false;
    for (Term& term : terms) {
        const bool isExact = isFloating(element)
                                 ? term.value.number() && std::has_single_bit(static_cast<uint64_t>(term.divisor))
                                 : element == ElementType::Bool || !mayRunOut(term.value);
        if (!isExact && !term.value.isUnknown()) {
            term = {.isSize = term.isSize};
            forgets = true;
        }
    }
    return forgets;
}

} // namespace opscope
