// Sizes that a model computes from open ones, stated by constants where the operator has a way to say them.
#include "edit/rule.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

bool isProvedSize(const Term& term, const SizeExpr& size) {
    return term.divisor == 1 && !size.isUnknown() && term.value == size;
}

bool withConstantInput(RewriteContext& context, Node node, size_t input, Tensor constant) {
    setInput(node, input, context.store(std::move(constant), "sizes"));
    context.put(std::move(node));
    return true;
}

Tensor listOfSizes(const Dims& sizes) {
    return Tensor::fromInts({std::ssize(sizes)}, sizes);
}

/// 0 copies a size of the input, and -1 stands for what is left. Nothing is left to tell from an empty tensor, so a new
/// -1 goes only with sizes that are never 0.
bool constantReshape(RewriteContext& context, const Node& node, const Terms& terms, const Shape& input) {
    const bool zeroCopies = node.intOr("allowzero", 0) == 0;
    Dims sizes;
    bool infersAnew = false;
    bool mayCopyZero = false;
    bool mayBecomeCopy = false; // A computed size that is 0 on some run copies one of the input.
    for (const Term& term : terms) {
        const size_t axis = sizes.size();
        const bool copies =
            (zeroCopies && term.number() == 0) || (axis < input.size() && isProvedSize(term, input[axis]));
        if (term.number() > 0 || term.number() == -1) {
            sizes.push_back(*term.number());
        } else if (copies) {
            sizes.push_back(0);
            mayCopyZero = mayCopyZero || axis >= input.size() || !isAtLeast(input[axis], 1);
        } else {
            sizes.push_back(-1);
            infersAnew = true;
            mayBecomeCopy = mayBecomeCopy || (zeroCopies && !isAtLeast(term.value, 1));
        }
    }
    const Shape result = context.type(node.output(0)).shape.value_or(Shape());
    for (size_t axis = 0; infersAnew && !mayBecomeCopy && axis < std::min(result.size(), sizes.size()); ++axis) {
        if (terms[axis].number() == -1 && result[axis].size > 0)
            sizes[axis] = result[axis].size;
    }
    if (std::ranges::count(sizes, -1) > 1 || (infersAnew && mayCopyZero))
        return false;
    Node copy = node;
    removeAttribute(copy, "allowzero");
    return withConstantInput(context, std::move(copy), 1, listOfSizes(sizes));
}

/// 1 keeps a size of the input.
bool constantExpand(RewriteContext& context, const Node& node, const Terms& terms, const Shape& input) {
    Dims sizes;
    for (const Term& term : terms) {
        const int64_t axis = std::ssize(input) - std::ssize(terms) + std::ssize(sizes);
        const bool keepsSize = axis >= 0 && isProvedSize(term, input[axis]);
        if (!keepsSize && !term.number())
            return false;
        sizes.push_back(keepsSize ? 1 : *term.number());
    }
    if (sizes.size() <= input.size() && std::ranges::count(sizes, 1) == std::ssize(sizes))
        return context.finish(node, node.input(0));
    return withConstantInput(context, node, 1, listOfSizes(sizes));
}

/// The largest number is the end of any axis.
bool constantSliceEnds(RewriteContext& context, const Node& node, const Terms& terms, const Shape& input) {
    const NodeView view = context.view(node);
    const Dims axes = view.has(3) ? view.integers("axes", 3) : axesFrom(0, std::ssize(terms));
    if (context.element(node.input(2)) != ElementType::Int64 || axes.size() != terms.size())
        return false;
    Dims ends;
    for (const Term& term : terms) {
        const Dim& size = input[checkedAxis(axes[ends.size()], std::ssize(input))];
        if (!term.number() && !isProvedSize(term, size))
            return false;
        ends.push_back(term.number().value_or(INT64_MAX));
    }
    // Runtimes disagree on that number as the end of a backward slice.
    return std::ranges::all_of(view.integers("steps", 4), [](int64_t step) { return step > 0; }) &&
           withConstantInput(context, node, 2, listOfSizes(ends));
}

bool stateSizes(RewriteContext& context, const Node& node) {
    const ValueId computed = node.input(node.is("Slice") ? 2 : 1);
    const Terms* terms = context.termsOf(computed);
    const std::optional<Shape> input = context.type(node.input(0)).shape;
    if (!terms || context.isConstant(computed) || (!input && !node.is("Reshape")))
        return false;
    const auto form = node.is("Reshape") ? constantReshape : node.is("Expand") ? constantExpand : constantSliceEnds;
    return form(context, node, *terms, input.value_or(Shape()));
}

} // namespace

Rules computedSizeRules() {
    return {{.id = "constant-sizes",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "State computed sizes by constants, while they stay open"),
             .operators = {"Expand", "Reshape", "Slice"},
             .forms = {stateSizes},
             .needsTarget = false}};
}

} // namespace opscope::rewrite
