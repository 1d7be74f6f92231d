#include "ops/partial_values.h"

#include "ir/tensor_moves.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace opscope {
namespace {

Term numberTerm(int64_t number) {
    return {.value = number, .isSize = number >= 0};
}

Tensor counting(int64_t first, const Dims& dims) {
    Dims numbers(elementCount(dims));
    std::iota(numbers.begin(), numbers.end(), first);
    return Tensor::fromInts(dims, numbers);
}

Terms termsAt(const Terms& terms, const Tensor& places) {
    Terms picked;
    for (const int64_t place : places.ints())
        picked.push_back(terms[place]);
    return picked;
}

Terms shapeTerms(const Operation& operation) {
    const Shape& shape = *operation.shape(0);
    const SliceRange axes = shapeAxes(operation.node, std::ssize(shape));
    Terms terms;
    for (const Dim& dim : std::span(shape).subspan(axes.start, axes.count))
        terms.push_back({.value = dim, .isSize = true});
    return terms;
}

/// Runs the operator on the places of the terms instead of on their values.
std::vector<Terms> moved(const Operation& operation, const Types& types) {
    Terms all;
    Evaluation call{{operation.graph, operation.node}, {}, types};
    for (size_t input = 0; input < operation.node.inputs.size(); ++input) {
        if (input == 0 || operation.node.is("Concat")) {
            const std::optional<Terms> terms = operation.terms(input);
            if (!terms)
                return {};
            call.inputs.emplace_back(counting(std::ssize(all), *operation.type(input).dims()));
            all.insert(all.end(), terms->begin(), terms->end());
        } else if (!operation.has(input)) {
            call.inputs.emplace_back();
        } else if (const Tensor* setting = operation.known(input)) {
            call.inputs.emplace_back(*setting);
        } else {
            return {};
        }
    }
    std::vector<Terms> results;
    for (const Tensor& places : evaluate(call))
        results.push_back(termsAt(all, places));
    return results;
}

Term equality(const Term& first, const Term& second) {
    if (first.number() && second.number())
        return numberTerm(first.number() == second.number());
    if (!first.value.isUnknown() && first.value == second.value)
        return numberTerm(1);
    const bool differInSign = (first.isNotNegative() && second.number().value_or(0) < 0) ||
                              (second.isNotNegative() && first.number().value_or(0) < 0);
    return differInSign ? numberTerm(0) : Term();
}

Term combination(const NodeView& view, const Term& first, const Term& second) {
    const Node& node = view.node;
    if (first.number() && second.number()) {
        const auto operand = [](const Term& term) { return Tensor::fromInts({}, Dims{*term.number()}); };
        const Types type = {ValueType::tensor(ElementType::Int64, {})};
        return numberTerm(evaluate(Evaluation{view, {operand(first), operand(second)}, type}).at(0).ints()[0]);
    }
    const int64_t neutral = node.is("Add") || node.is("Sub") ? 0 : 1;
    if (second.number() == neutral)
        return first;
    if (first.number() == neutral && (node.is("Add") || node.is("Mul")))
        return second;
    return {.isSize = first.isNotNegative() && second.isNotNegative() && !node.is("Sub")};
}

Term computed(const NodeView& view, const Terms& operands, ElementType element) {
    const Node& node = view.node;
    if (node.is("Cast")) {
        const bool keepsSizes = element == ElementType::Int64 || element == ElementType::Int32;
        return keepsSizes ? operands[0] : Term();
    }
    if (node.is("Where"))
        return operands[0].number() ? operands[*operands[0].number() != 0 ? 1 : 2] : Term();
    return node.is("Equal") ? equality(operands[0], operands[1]) : combination(view, operands[0], operands[1]);
}

std::vector<Terms> elementwise(const Operation& operation, const ValueType& type) {
    const Dims dims = *type.dims();
    std::vector<Terms> operands(elementCount(dims));
    for (size_t input = 0; input < operation.node.inputs.size(); ++input) {
        const std::optional<Terms> terms = operation.terms(input);
        const ElementType element = operation.type(input).element;
        if (!terms || element == ElementType::UInt64 || broadcastDims(*operation.type(input).dims(), dims) != dims)
            return {};
        const Terms stretched = termsAt(*terms, broadcastTo(counting(0, *operation.type(input).dims()), dims));
        for (size_t i = 0; i < operands.size(); ++i)
            operands[i].push_back(stretched[i]);
    }
    Terms result;
    result.reserve(operands.size());
    for (const Terms& each : operands)
        result.push_back(computed(operation, each, type.element));
    return {result};
}

bool isSmallAndWhole(const ValueType& type) {
    if (type.element != ElementType::Int64 && type.element != ElementType::Int32 && type.element != ElementType::Bool)
        return false;
    const std::optional<Dims> dims = type.dims();
    return dims && elementCount(*dims) <= smallTensorElements;
}

} // namespace

std::vector<Terms> evaluatePartly(const Operation& operation, const Types& types) {
    static const std::unordered_set<std::string_view> moves = {"Concat",   "Expand",    "Flatten",  "Gather",
                                                               "Identity", "Reshape",   "Slice",    "Split",
                                                               "Squeeze",  "Transpose", "Unsqueeze"};
    static const std::unordered_set<std::string_view> arithmetic = {"Add", "Cast", "Div",  "Equal",
                                                                    "Mul", "Sub",  "Where"};
    const Node& node = operation.node;
    if (!node.domain.empty() || !std::ranges::all_of(types, isSmallAndWhole))
        return {};
    if (node.is("Shape"))
        return operation.shape(0) ? std::vector<Terms>{shapeTerms(operation)} : std::vector<Terms>();
    // The terms of a Concat of computed sizes and constants are worth having too.
    const auto isPartial = [&](ValueId input) { return operation.partials.contains(input); };
    if (!node.is("Concat") && std::ranges::none_of(node.inputs, isPartial))
        return {};
    if (moves.contains(node.op))
        return moved(operation, types);
    return arithmetic.contains(node.op) && !node.attribute("axis") ? elementwise(operation, types[0])
                                                                   : std::vector<Terms>();
}

std::optional<Tensor> tensorOf(const Terms& terms, const ValueType& type) {
    if (!std::ranges::all_of(terms, [](const Term& term) { return term.number().has_value(); }))
        return std::nullopt;
    Bytes bytes(byteCount(type.element, std::ssize(terms)), '\0');
    for (int64_t i = 0; i < std::ssize(terms); ++i)
        store(type.element, bytes.data(), i, *terms[i].number());
    return Tensor::fromBytes(type.element, *type.dims(), std::move(bytes));
}

} // namespace opscope
