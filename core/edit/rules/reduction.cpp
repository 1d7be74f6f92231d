// Reductions and global pools in each other's terms.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ops/readers/reduce.h"

#include <algorithm>
#include <bit>

namespace opscope::rewrite {
namespace {

/// Sorted. Empty if the node reduces nothing.
Dims reducedAxes(const GraphBuilder& context, const Node& node) {
    Dims axes = readReduce(context.view(node)).axes;
    std::ranges::sort(axes);
    return axes;
}

/// Neighbouring axes become the plane of an image. The least element is the opposite of the largest opposite.
bool reduceByGlobalPool(RewriteContext& context, const Node& node) {
    const Dims axes = isOneOf(node, {"ReduceMax", "ReduceMean", "ReduceMin"}) ? reducedAxes(context, node) : Dims();
    if (axes.empty() || axes != axesFrom(axes.front(), axes.back() + 1) || !isFloating(context.element(node.input(0))))
        return false;
    const double sign = node.is("ReduceMin") ? -1 : 1;
    ValueId x = scale(context, node.input(0), sign);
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
    return context.finish(node, reshape(context, scale(context, pooled, sign), context.sizes(node.output(0))));
}

/// How many elements go into each result; -1 if that is open.
int64_t reducedCount(const GraphBuilder& context, const Node& node) {
    Dims reduced = reducedAxes(context, node);
    for (int64_t& each : reduced)
        each = context.sizes(node.input(0))[each];
    return sizeOf(reduced, 0);
}

/// Another reduction along the node's axes.
ValueId reduceAlike(GraphBuilder& context, const Node& node, const std::string& op, ValueId x) {
    return context.addChanged(
        {.op = op,
         .opset = 12,
         .inputs = {x},
         .attributes = {{"axes", reducedAxes(context, node)}, {"keepdims", node.intOr("keepdims", 1)}}});
}

bool reducesFloats(const GraphBuilder& context, const Node& node) {
    return isFloating(context.element(node.input(0))) && !reducedAxes(context, node).empty();
}

bool meanBySum(RewriteContext& context, const Node& node) {
    if (!node.is("ReduceMean") || !reducesFloats(context, node) || reducedCount(context, node) < 1 ||
        context.element(node.input(0)) != ElementType::Float32)
        return false;
    const ValueId sum = reduceAlike(context, node, "ReduceSum", node.input(0));
    // By the reciprocal, a mean that is a whole number would not always come out as one.
    return context.finish(node, context.add("Div", {sum, context.number(double(reducedCount(context, node)), sum)}));
}

bool sumByMean(RewriteContext& context, const Node& node) {
    if (!node.is("ReduceSum") || !reducesFloats(context, node))
        return false;
    const int64_t count = reducedCount(context, node);
    if (count < 1)
        declineOpenSize();
    declineHalfPrecision(context.element(node.input(0)));
    if (!std::has_single_bit(static_cast<uint64_t>(count)))
        context.roundOtherwise();
    return context.finish(node, scale(context, reduceAlike(context, node, "ReduceMean", node.input(0)), double(count)));
}

/// For ReduceMax, ReduceMin, ArgMax and ArgMin. The least integer has no opposite.
bool byOppositeExtreme(RewriteContext& context, const Node& node) {
    if (!isOneOf(node, {"ArgMax", "ArgMin", "ReduceMax", "ReduceMin"}) || !isFloating(context.element(node.input(0))))
        return false;
    Node opposite = node;
    opposite.op.replace(opposite.op.size() - 3, 3, node.op.ends_with("Max") ? "Min" : "Max");
    opposite.inputs[0] = context.add("Neg", {node.input(0)});
    const ValueId result = context.addChanged(std::move(opposite));
    return context.finish(node, node.op.starts_with("Arg") ? result : context.add("Neg", {result}));
}

bool reduceBySlices(RewriteContext& context, const Node& node) {
    constexpr int64_t maxSlices = 8;
    static const std::map<std::string_view, const char*> pairwise = {
        {"ReduceMax", "Max"}, {"ReduceMin", "Min"}, {"ReduceProd", "Mul"}, {"ReduceSum", "Add"}};
    if (!pairwise.contains(node.op) || !reducesFloats(context, node))
        return false;
    const Dims axes = reducedAxes(context, node);
    const int64_t count = reducedCount(context, node);
    if (axes.size() != 1 || count < 1 || count > maxSlices)
        return false;
    if (count > 2 && isOneOf(node, {"ReduceProd", "ReduceSum"})) {
        declineHalfPrecision(context.element(node.input(0)));
        context.roundOtherwise();
    }
    ValueId result = slice(context, node.input(0), axes[0], 0, 1);
    for (int64_t place = 1; place < count; ++place)
        result = context.add(pairwise.at(node.op), {result, slice(context, node.input(0), axes[0], place, place + 1)});
    return context.finish(
        node, node.intOr("keepdims", 1) != 0 ? result : context.add("Squeeze", {result, context.integers(axes)}));
}

/// For ReduceL1, ReduceL2, ReduceLogSum and ReduceSumSquare, as their kernels compute them.
bool normBySum(GraphBuilder& context, const Node& node) {
    if (!reducesFloats(context, node))
        return false;
    ValueId x = node.input(0);
    if (!node.is("ReduceLogSum"))
        x = node.is("ReduceL1") ? context.add("Abs", {x}) : context.add("Mul", {x, x});
    const ValueId sum = reduceAlike(context, node, "ReduceSum", x);
    return context.finish(node, node.is("ReduceL2")       ? context.add("Sqrt", {sum})
                                : node.is("ReduceLogSum") ? context.add("Log", {sum})
                                                          : sum);
}

/// Where the norm is 0, so is the result.
template <bool selects>
bool expandLpNorm(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const int64_t power = node.intOr("p", 2);
    if (power != 2 && (power != 1 || !selects))
        return false;
    const ValueId summands = power == 1 ? context.add("Abs", {x}) : context.add("Mul", {x, x});
    const int64_t axis = checkedAxis(node.intOr("axis", -1), context.rank(x));
    const ValueId sum = context.add("ReduceSum", {summands, context.integers({axis})});
    const ValueId norm = power == 1 ? sum : context.add("Sqrt", {sum});
    if (selects) {
        const ValueId zero = context.number(0, x);
        return context.finish(
            node, context.add("Where", {context.add("Equal", {norm, zero}), zero, context.add("Div", {x, norm})}));
    }
    // The root of any float32 above 0 is above this, so the gate is 0 or 1.
    constexpr double least = 0x1p-76;
    const ValueId gate = context.add("Min", {scale(context, norm, 1 / least), context.number(1, x)});
    const ValueId quotient = context.add("Div", {x, context.add("Max", {norm, context.number(least, x)})});
    return context.element(x) == ElementType::Float32 && context.finish(node, context.add("Mul", {quotient, gate}));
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
        {.id = "norm-by-sum",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "ReduceL2 and its kin as arithmetic around ReduceSum"),
         .operators = {"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceSumSquare"},
         .forms = {withWideSums<normBySum>},
         .leansOnOthers = true},
        {.id = "lp-norm",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "LpNormalization as arithmetic around ReduceSum"),
         .operators = {"LpNormalization"},
         .forms = {withWideSums<expandLpNorm<true>>, withWideSums<expandLpNorm<false>>},
         .leansOnOthers = true},
        {.id = "reduction",
         .summary = QT_TRANSLATE_NOOP("opscope::Text",
                                      "A reduction as a global pool, as another reduction, or slice by slice"),
         .operators = {"ArgMax", "ArgMin", "ReduceMax", "ReduceMean", "ReduceMin", "ReduceProd", "ReduceSum"},
         .forms = {reduceByGlobalPool, meanBySum, sumByMean, byOppositeExtreme, reduceBySlices}},
        {.id = "global-pool",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "A global pool as a reduction, or as a pool with one window"),
         .operators = {"GlobalAveragePool", "GlobalMaxPool"},
         .forms = {globalPoolByReduction, globalPoolByWindow}}};
}

} // namespace opscope::rewrite
