// Reductions and global pools in each other's terms.
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Sorted. Empty if the node reduces nothing.
Dims reducedAxes(const Site& site, const Node& node) {
    const int64_t rank = site.rank(node.input(0));
    Dims axes = listOf(site, node, "axes", 1);
    if (axes.empty() && node.intOr("noop_with_empty_axes", 0) == 0)
        return axesFrom(0, rank);
    for (int64_t& axis : axes)
        axis = checkedAxis(axis, rank);
    std::ranges::sort(axes);
    return axes;
}

/// Neighbouring axes become the plane of an image.
bool reduceByGlobalPool(Site& site, const Node& node) {
    const Dims axes = reducedAxes(site, node);
    if (axes.empty() || axes != axesFrom(axes.front(), axes.back() + 1) || !isFloating(site.element(node.input(0))))
        return false;
    ValueId x = node.input(0);
    if (const Dims sizes = site.sizes(x); sizes.size() != 4 || axes != Dims{2, 3}) {
        const int64_t end = axes.back() + 1;
        const int64_t after = sizeOf(sizes, end, std::ssize(sizes));
        const Dims parts = {sizeOf(sizes, 0, axes.front()), sizeOf(sizes, axes.front(), end), 1, after};
        // A pool takes an empty tensor only if its first axis is the empty one, so only that may be open.
        if (parts[1] < 0 || after < 0)
            return false;
        x = after == 1 ? reshape(site, x, parts[0] < 0 ? Dims{-1, 1, parts[1], 1} : Dims{1, parts[0], parts[1], 1})
                       : transpose(site, reshape(site, x, parts), {0, 3, 1, 2});
    }
    const ValueId pooled = site.add(node.is("ReduceMean") ? "GlobalAveragePool" : "GlobalMaxPool", {x});
    return site.finish(node, reshape(site, pooled, site.sizes(node.output(0))));
}

bool meanBySum(Site& site, const Node& node) {
    const Dims axes = reducedAxes(site, node);
    const Dims sizes = site.sizes(node.input(0));
    Dims reduced;
    for (const int64_t axis : axes)
        reduced.push_back(sizes[axis]);
    const int64_t count = sizeOf(reduced, 0, std::ssize(reduced));
    if (!node.is("ReduceMean") || axes.empty() || count < 1 || site.element(node.input(0)) != ElementType::Float32)
        return false;
    const ValueId sum =
        site.add("ReduceSum", {node.input(0), site.integers(axes)}, {{"keepdims", node.intOr("keepdims", 1)}});
    // By the reciprocal, a mean that is a whole number would not always come out as one.
    return site.finish(node, site.add("Div", {sum, site.number(double(count), sum)}));
}

bool globalPoolByReduction(Site& site, const Node& node) {
    const Dims axes = axesFrom(2, site.rank(node.input(0)));
    const char* op = node.is("GlobalMaxPool") ? "ReduceMax" : "ReduceMean";
    return !axes.empty() && site.finish(node, site.add(op, {node.input(0)}, {{"axes", axes}}));
}

bool globalPoolByWindow(Site& site, const Node& node) {
    const Dims sizes = site.sizes(node.input(0));
    if (sizes.size() < 3 || sizeOf(sizes, 2, std::ssize(sizes)) < 1)
        return false;
    return site.finish(node, site.add(node.is("GlobalMaxPool") ? "MaxPool" : "AveragePool", {node.input(0)},
                                      {{"kernel_shape", Dims(sizes.begin() + 2, sizes.end())}}));
}

} // namespace

/// The largest element is taken out before Exp. It is held finite, since infinity less itself is no number.
bool expandLogSumExp(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    const Dims axes = reducedAxes(site, node);
    if (!isFloating(site.element(x)))
        return false;
    if (axes.empty())
        return site.finish(node, x);
    const double largest = largestNumber(site.element(x));
    ValueId top = site.add("Max", {site.add("ReduceMax", {x}, {{"axes", axes}}), site.number(-largest, x)});
    top = site.add("Min", {top, site.number(largest, x)});
    const ValueId sum = site.add("ReduceSum", {site.add("Exp", {site.add("Sub", {x, top})}), site.integers(axes)});
    const ValueId result = site.add("Add", {site.add("Log", {sum}), top});
    return site.finish(node,
                       node.intOr("keepdims", 1) != 0 ? result : site.add("Squeeze", {result, site.integers(axes)}));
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
