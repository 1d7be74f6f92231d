// Einsum as transposes, sums and matrix products, two operands at a time.
#include "ops/readers/einsum.h"

#include "edit/rule.h"
#include "edit/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// A letter for each axis.
using Labels = std::string;

struct Labelled {
    ValueId value = noId;
    Labels labels;
};

Labels labelsIn(Labels labels, const Labels& others, bool areIn = true) {
    std::erase_if(labels, [&](char label) { return (others.find(label) != Labels::npos) != areIn; });
    return labels;
}

Labels labelsNotIn(Labels labels, const Labels& others) {
    return labelsIn(std::move(labels), others, false);
}

Dims axesOfLabels(const Labelled& operand, const Labels& labels) {
    Dims axes;
    for (const char label : labels)
        axes.push_back(static_cast<int64_t>(operand.labels.find(label)));
    return axes;
}

Dims sizesOfLabels(const GraphBuilder& context, const Labelled& operand, const Labels& labels) {
    Dims sizes = axesOfLabels(operand, labels);
    for (int64_t& each : sizes)
        each = context.sizes(operand.value).at(each);
    return sizes;
}

/// The axes of an ellipsis get characters that are no letters, counted from the last as broadcasting has it.
Labels withoutEllipsis(Labels labels, int64_t count) {
    if (const size_t place = labels.find(Equation::ellipsis); place != Labels::npos) {
        labels.erase(place, 1);
        for (int64_t axis = 0; axis < count; ++axis)
            labels.insert(place, 1, static_cast<char>(128 + axis));
    }
    return labels;
}

Labelled summedDownTo(GraphBuilder& context, const Labelled& operand, const Labels& needed) {
    const Dims axes = axesOfLabels(operand, labelsNotIn(operand.labels, needed));
    if (axes.empty())
        return operand;
    declineHalfPrecision(context.element(operand.value));
    return {context.add("ReduceSum", {operand.value, context.integers(axes)}, {{"keepdims", int64_t{0}}}),
            labelsIn(operand.labels, needed)};
}

/// With its axes in this order, and one of size 1 for each label that it lacks.
ValueId arranged(GraphBuilder& context, const Labelled& operand, const Labels& order) {
    const ValueId x = transpose(context, operand.value, axesOfLabels(operand, labelsIn(order, operand.labels)));
    Dims added = axesFrom(0, std::ssize(order));
    std::erase_if(added, [&](int64_t axis) { return operand.labels.find(order[axis]) != Labels::npos; });
    return added.empty() ? x : context.add("Unsqueeze", {x, context.integers(added)});
}

/// Keeps the first axes, whatever their sizes, and gives the rest these.
ValueId withLastSizes(GraphBuilder& context, ValueId x, size_t kept, const Dims& last) {
    Dims sizes = context.sizes(x);
    if (Dims(sizes.begin() + kept, sizes.end()) == last)
        return x;
    sizes.resize(kept);
    const bool copies = sizeOf(last, 0) > 0 && sizeOf(sizes, 0) < 0;
    if (copies)
        sizes.assign(kept, 0);
    sizes.insert(sizes.end(), last.begin(), last.end());
    return copies ? context.reshape(x, sizes) : reshape(context, x, sizes);
}

/// A stack of matrices, whose rows and columns each stand for any number of labels.
ValueId asMatrices(GraphBuilder& context, const Labelled& operand, const Labels& stack, const Labels& rows,
                   const Labels& columns) {
    const auto orAny = [](const Labels& labels) { return labels.empty() ? Labels(1, Equation::ellipsis) : labels; };
    const ValueId x = arranged(context, operand, stack + orAny(rows) + orAny(columns));
    const auto size = [&](const Labels& labels) { return sizeOf(sizesOfLabels(context, operand, labels), 0); };
    return rows.size() <= 1 ? withLastSizes(context, x, stack.size() + 1, {size(columns)})
                            : withLastSizes(context, x, stack.size(), {size(rows), size(columns)});
}

Labelled contracted(GraphBuilder& context, Labelled left, Labelled right, const Labels& needed) {
    left = summedDownTo(context, left, needed + right.labels);
    right = summedDownTo(context, right, needed + left.labels);
    const Labels inner = labelsNotIn(left.labels, needed);
    const Labels columns = labelsNotIn(right.labels, left.labels);
    if (inner.empty()) {
        const Labels all = left.labels + columns;
        return {context.add("Mul", {arranged(context, left, all), arranged(context, right, all)}), all};
    }
    const auto fit = [](int64_t a, int64_t b) { return a == b || (std::min(a, b) < 0 && std::max(a, b) != 1); };
    if (!std::ranges::equal(sizesOfLabels(context, left, inner), sizesOfLabels(context, right, inner), fit))
        throw Decline("no-exact-form", Text::tr("It broadcasts an axis that it sums over, which MatMul cannot."));
    const Labels shared = labelsIn(labelsIn(left.labels, right.labels), needed);
    Labels rows = labelsNotIn(left.labels, right.labels);
    // By one matrix, MatMul takes any number of axes for the rows.
    const Labels stack = shared.empty() && !rows.empty() ? rows.substr(0, rows.size() - 1) : shared;
    rows = labelsNotIn(rows, stack);
    ValueId product = context.add(
        "MatMul", {asMatrices(context, left, stack, rows, inner), asMatrices(context, right, shared, inner, columns)});
    Dims last = sizesOfLabels(context, right, columns);
    if (columns.size() > 1)
        product = withLastSizes(context, product, stack.size() + 1, last);
    else if (columns.empty())
        product = context.add("Squeeze", {product, context.integers({std::ssize(stack) + 1})});
    if (rows.empty())
        product = context.add("Squeeze", {product, context.integers({std::ssize(stack)})});
    const Dims rowSizes = sizesOfLabels(context, left, rows);
    last.insert(last.begin(), rowSizes.begin(), rowSizes.end());
    return {rows.size() > 1 ? withLastSizes(context, product, stack.size(), last) : product, stack + rows + columns};
}

bool einsumByProducts(RewriteContext& context, const Node& node) {
    const Equation equation = readEinsum(context.view(node));
    if (!isFloating(context.element(node.input(0))) || equation.inputs.size() != node.inputs.size())
        return false;
    if (node.inputs.size() > 2)
        declineHalfPrecision(context.element(node.input(0)));
    std::vector<Labelled> operands;
    int64_t longestEllipsis = 0;
    for (const Labels& term : equation.inputs) {
        const ValueId input = node.inputs[operands.size()];
        const int64_t count = context.rank(input) + 1 - std::ssize(term);
        if (term.find(Equation::ellipsis) != Labels::npos)
            longestEllipsis = std::max(longestEllipsis, count);
        const Labels& labels = operands.emplace_back(input, withoutEllipsis(term, count)).labels;
        if (std::set(labels.begin(), labels.end()).size() != labels.size())
            throw Decline("no-exact-form", Text::tr("It takes a diagonal, which no product gives."));
    }
    const Labels result = withoutEllipsis(equation.result, longestEllipsis);
    Labelled product = operands.front();
    for (size_t next = 1; next < operands.size(); ++next) {
        Labels needed = result;
        for (size_t later = next + 1; later < operands.size(); ++later)
            needed += operands[later].labels;
        product = contracted(context, product, operands[next], needed);
    }
    return context.finish(node, arranged(context, summedDownTo(context, product, result), result));
}

} // namespace

Rules einsumRules() {
    return {{.id = "einsum",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Einsum as MatMul, transposes and sums"),
             .operators = {"Einsum"},
             .forms = {einsumByProducts},
             .leansOnOthers = true}};
}

} // namespace opscope::rewrite
