#include "ops/partial_values.h"

#include "ir/tensor_moves.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"
#include "ops/term_arithmetic.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

namespace opscope {
namespace {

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
    if (operation.node.is("Size"))
        return {{elementCountOf(shape), true}};
    const SliceRange axes = shapeAxes(operation.node, std::ssize(shape));
    Terms terms;
    terms.reserve(axes.count);
    for (const Dim& dim : std::span(shape).subspan(axes.start, axes.count))
        terms.push_back({dim, true});
    return terms;
}

/// Runs the operator on the places of the terms instead of on their values.
std::vector<Terms> moved(const Operation& operation, const Types& types) {
    const Node& node = operation.node;
    Terms all;
    Evaluation call{{operation.graph, node}, {}, types};
    for (size_t input = 0; input < node.inputs.size(); ++input) {
        if (input == 0 || node.is("Concat") || (input == 2 && node.op.starts_with("Scatter"))) {
            const std::optional<Terms> terms = numericTerms(operation, input);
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

/// For the operators that leave the elements in their order: those of all `count` first inputs.
std::vector<Terms> inOrder(const Operation& operation, size_t count) {
    std::vector<Terms> result(1);
    for (size_t input = 0; input < count; ++input) {
        std::optional<Terms> terms = numericTerms(operation, input);
        if (!terms)
            return {};
        std::ranges::move(*terms, std::back_inserter(result[0]));
    }
    return result;
}

/// Picking one size of a shape is the commonest step of all.
const Term* gatheredTerm(const Operation& operation) {
    const Tensor* index = operation.known(1);
    if (!index || index->count() != 1 || operation.shape(0)->size() != 1)
        return nullptr;
    const Terms& terms = operation.partials.at(operation.node.inputs[0]);
    const int64_t place = index->ints()[0];
    return place >= -std::ssize(terms) && place < std::ssize(terms) ? &terms[place < 0 ? place + terms.size() : place]
                                                                    : nullptr;
}

std::vector<Terms> elementwise(const Operation& operation, const ValueType& type) {
    const Dims dims = *type.dims();
    const int64_t count = elementCount(dims);
    const size_t arity = operation.node.is("CastLike") ? 1 : operation.node.inputs.size();
    Terms operands(count * arity);
    for (size_t input = 0; input < arity; ++input) {
        if (!operation.has(input))
            continue;
        std::optional<Terms> terms = numericTerms(operation, input);
        if (!terms || broadcastDims(*operation.type(input).dims(), dims) != dims)
            return {};
        if (terms->size() != 1 && std::ssize(*terms) != count)
            terms = termsAt(*terms, broadcastTo(counting(0, *operation.type(input).dims()), dims));
        for (int64_t i = 0; i < count; ++i)
            operands[i * arity + input] = (*terms)[terms->size() == 1 ? 0 : i];
    }
    std::vector<Terms> result(1);
    result[0].reserve(count);
    for (int64_t i = 0; i < count; ++i)
        result[0].push_back(computedTerm(operation, std::span(operands).subspan(i * arity, arity), type.element));
    return result;
}

/// Only to one number, as of all the sizes of a shape.
std::vector<Terms> reducedTerms(const Operation& operation, const ValueType& type, std::string_view op) {
    const std::optional<Terms> terms = operation.terms(0);
    if (!terms || terms->empty() || elementCount(*type.dims()) != 1)
        return {};
    Term total = terms->front();
    for (const Term& term : std::span(*terms).subspan(1))
        total = combinedTerm(op, total, term);
    return {{total}};
}

bool hasTerms(const ValueType& type) {
    using enum ElementType;
    constexpr ElementType followed[] = {Int64, Int32, Bool, Float32, Float64};
    const std::optional<Dims> dims = std::ranges::count(followed, type.element) > 0 ? type.dims() : std::nullopt;
    return dims && elementCount(*dims) <= smallTensorElements;
}

} // namespace

std::vector<Terms> evaluatePartly(const Operation& operation, const Types& types) {
    static const std::unordered_set<std::string_view> keepOrder = {"Flatten", "Identity", "Reshape", "Squeeze",
                                                                   "Unsqueeze"};
    static const std::unordered_set<std::string_view> moves = {
        "Concat",    "Expand", "Gather", "GatherElements", "ScatterElements",
        "ScatterND", "Slice",  "Split",  "Tile",           "Transpose"};
    static const std::unordered_map<std::string_view, std::string_view> reductions = {
        {"ReduceMax", "Max"}, {"ReduceMin", "Min"}, {"ReduceProd", "Mul"}, {"ReduceSum", "Add"}};
    const Node& node = operation.node;
    if (node.is("Shape") || node.is("Size"))
        return operation.shape(0) ? std::vector<Terms>{shapeTerms(operation)} : std::vector<Terms>();
    // The terms of a Concat of computed sizes and constants are worth having too.
    const auto isPartial = [&](ValueId input) { return operation.partials.contains(input); };
    if (!node.domain.empty() || (!node.is("Concat") && std::ranges::none_of(node.inputs, isPartial)) ||
        !std::ranges::all_of(types, hasTerms))
        return {};
    if (keepOrder.contains(node.op))
        return inOrder(operation, 1);
    if (node.is("Concat") && types[0].shape->size() == 1)
        return inOrder(operation, node.inputs.size());
    if (const Term* term = node.is("Gather") && isPartial(node.inputs[0]) ? gatheredTerm(operation) : nullptr)
        return {{*term}};
    if (moves.contains(node.op))
        return node.stringOr("reduction", "none") == "none" ? moved(operation, types) : std::vector<Terms>();
    if (const auto reduction = reductions.find(node.op); reduction != reductions.end())
        return reducedTerms(operation, types[0], reduction->second);
    return computesTerms(node) ? elementwise(operation, types[0]) : std::vector<Terms>();
}

std::optional<Tensor> tensorOf(const Terms& terms, const ValueType& type) {
    // A fraction does not tell the sign of a zero.
    const auto isExact = [&](const Term& term) {
        return term.number() && (term.number() != 0 || !isFloating(type.element));
    };
    if (!canStore(type.element) || !type.dims() || !std::ranges::all_of(terms, isExact))
        return std::nullopt;
    Bytes bytes(byteCount(type.element, std::ssize(terms)), '\0');
    for (int64_t i = 0; i < std::ssize(terms); ++i) {
        if (isFloating(type.element))
            store(type.element, bytes.data(), i, static_cast<double>(*terms[i].number()));
        else
            store(type.element, bytes.data(), i, *terms[i].number());
    }
    return Tensor::fromBytes(type.element, *type.dims(), std::move(bytes));
}

} // namespace opscope
