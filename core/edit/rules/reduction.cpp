// Reductions and global pools in each other's terms.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/readers/reduce.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Sorted. Empty if the node reduces nothing.
Dims reducedAxes(const GraphBuilder& context, const Node& node) {
    Dims axes = readReduce(context.view(node)).axes;
    std::ranges::sort(axes);
    return axes;
}

/// Neighbouring axes become the plane of an image.
bool reduceByGlobalPool(RewriteContext& context, const Node& node) {
    const Dims axes = reducedAxes(context, node);
    if (axes.empty() || axes != axesFrom(axes.front(), axes.back() + 1) || !isFloating(context.element(node.input(0))))
        return false;
    ValueId x = node.input(0);
    if (const Dims sizes = context.sizes(x); sizes.size() != 4 || axes != Dims{2, 3}) {
        const int64_t end = axes.back() + 1;
        const int64_t after = sizeOf(sizes, end);
        const Dims parts = {sizeOf(sizes, 0, axes.front()), sizeOf(sizes, axes.front(), end), 1, after};
        // A pool takes an empty tensor only if its first axis is the empty one, so only that may be open.
        if (parts[1] < 0 || after < 0)
            declineOpenSize();
        x = after == 1 ? reshape(context, x, parts[0] < 0 ? Dims{-1, 1, parts[1], 1} : Dims{1, parts[0], parts[1], 1})
                       : transpose(context, reshape(context, x, parts), {0, 3, 1, 2});
    }
    const ValueId pooled = context.add(node.is("ReduceMean") ? "GlobalAveragePool" : "GlobalMaxPool", {x});
    return context.finish(node, reshape(context, pooled, context.sizes(node.output(0))));
}

bool meanBySum(RewriteContext& context, const Node& node) {
    const Dims axes = reducedAxes(context, node);
    const Dims sizes = context.sizes(node.input(0));
    Dims reduced;
    for (const int64_t axis : axes)
        reduced.push_back(sizes[axis]);
    const int64_t count = sizeOf(reduced, 0);
    if (!node.is("ReduceMean") || axes.empty() || count < 1 || context.element(node.input(0)) != ElementType::Float32)
        return false;
    const ValueId sum =
        context.add("ReduceSum", {node.input(0), context.integers(axes)}, {{"keepdims", node.intOr("keepdims", 1)}});
    // By the reciprocal, a mean that is a whole number would not always come out as one.
    return context.finish(node, context.add("Div", {sum, context.number(double(count), sum)}));
}

bool globalPoolByReduction(RewriteContext& context, const Node& node) {
    const Dims axes = axesFrom(2, context.rank(node.input(0)));
    const char* op = node.is("GlobalMaxPool") ? "ReduceMax" : "ReduceMean";
    return !axes.empty() && context.finish(node, context.add(op, {node.input(0)}, {{"axes", axes}}));
}

bool globalPoolByWindow(RewriteContext& context, const Node& node) {
    const Dims sizes = context.sizes(node.input(0));
    if (sizes.size() < 3 || sizeOf(sizes, 2) < 1)
        return false;
    return context.finish(node, context.add(node.is("GlobalMaxPool") ? "MaxPool" : "AveragePool", {node.input(0)},
                                            {{"kernel_shape", Dims(sizes.begin() + 2, sizes.end())}}));
}

} // namespace

/// The largest element is taken out before Exp. It is held finite, since infinity less itself is no number.
bool expandLogSumExp(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const Dims axes = reducedAxes(context, node);
    if (!isFloating(context.element(x)))
        return false;
    if (axes.empty())
        return context.finish(node, x);
    const double largest = largestNumber(context.element(x));
    ValueId top = context.add("Max", {context.add("ReduceMax", {x}, {{"axes", axes}}), context.number(-largest, x)});
    top = context.add("Min", {top, context.number(largest, x)});
    const ValueId sum =
        context.add("ReduceSum", {context.add("Exp", {context.add("Sub", {x, top})}), context.integers(axes)});
    const ValueId result = context.add("Add", {context.add("Log", {sum}), top});
    return context.finish(
        node, node.intOr("keepdims", 1) != 0 ? result : context.add("Squeeze", {result, context.integers(axes)}));
}

Rules reductionRules() {
    return {
        {.id = "reduction",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "ReduceMean and ReduceMax as a global pool, or a mean as a sum"),
         .operators = {"ReduceMean", "ReduceMax"},
         .forms = {reduceByGlobalPool, meanBySum}},
        {.id = "global-pool",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "A global pool as a reduction, or as a pool with one window"),
         .operators = {"GlobalAveragePool", "GlobalMaxPool"},
         .forms = {globalPoolByReduction, globalPoolByWindow}}};
}

} // namespace opscope::rewrite
