// Elementwise operators in terms of plainer ones.
#include "edit/rules/forms.h"
#include "edit/shaping.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace opscope::rewrite {
namespace {

ValueId with(GraphBuilder& context, const char* op, ValueId x, double number) {
    return context.add(op, {x, context.number(number, x)});
}

/// `alpha * x + beta` held between 0 and 1. It is clipped at six times that, since ReLU6 is the Clip that all have.
ValueId hardSigmoidByRelu6(GraphBuilder& context, ValueId x, float alpha, float beta) {
    context.roundOtherwise();
    const ValueId line = with(context, "Add", scale(context, x, 6 * alpha), 6 * beta);
    return scale(context, context.add("Clip", {line, context.number(0, x), context.number(6, x)}), 1.0 / 6);
}

ValueId hardSigmoidByMinMax(GraphBuilder& context, ValueId x, float alpha, float beta) {
    return with(context, "Min", with(context, "Max", with(context, "Add", scale(context, x, alpha), beta), 0), 1);
}

constexpr float hardSwishAlpha = 1.0F / 6;
constexpr float hardSwishBeta = 0.5F;

/// For HardSigmoid and HardSwish.
template <auto hardSigmoid>
bool expandHard(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    if (node.is("HardSwish"))
        return context.finish(node, context.add("Mul", {x, hardSigmoid(context, x, hardSwishAlpha, hardSwishBeta)}));
    return context.finish(node, hardSigmoid(context, x, node.floatOr("alpha", 0.2F), node.floatOr("beta", 0.5F)));
}

bool clipByMinMax(GraphBuilder& context, const Node& node) {
    const auto [low, high] = clipBounds(context, node);
    ValueId x = node.input(0);
    if (low != noId)
        x = context.add("Max", {x, low});
    if (high != noId)
        x = context.add("Min", {x, high});
    return context.finish(node, x);
}

bool inPairs(GraphBuilder& context, const Node& node) {
    const bool adds = node.is("Sum") || node.is("Mean");
    if (!adds && node.inputs.size() <= 2)
        return false;
    if (node.is("Mean"))
        declineHalfPrecision(context.element(node.input(0)));
    // A runtime may divide or multiply by the reciprocal, which is the same only for a power of two.
    if (node.is("Mean") && !std::has_single_bit(node.inputs.size()))
        context.roundOtherwise();
    ValueId result = node.input(0);
    for (size_t i = 1; i < node.inputs.size(); ++i)
        result = context.add(adds ? "Add" : node.op, {result, node.inputs[i]});
    return context.finish(node, node.is("Mean") ? with(context, "Div", result, double(node.inputs.size())) : result);
}

bool byArithmetic(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    if (node.is("Reciprocal"))
        return context.finish(node, context.add("Div", {context.number(1, x), x}));
    if (node.is("Neg"))
        return context.finish(node, scale(context, x, -1));
    const Tensor exponent = context.view(node).constant(1, "Y");
    const bool addsAxes = !exponent.dims().empty() && std::ssize(exponent.dims()) > context.rank(x);
    return exponent.count() == 1 && exponent.doubles()[0] == 2 && !addsAxes &&
           context.finish(node, context.add("Mul", {x, x}));
}

} // namespace

bool hardSwishByHardSigmoid(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const ValueId gate = context.add("HardSigmoid", {x}, {{"alpha", hardSwishAlpha}, {"beta", hardSwishBeta}});
    return context.finish(node, context.add("Mul", {x, gate}));
}

/// Each variant keeps its own formula: one is not passed off for the other.
bool expandGelu(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    ValueId curve = noId;
    if (node.stringOr("approximate", "none") == "tanh") {
        const ValueId cube = context.add("Mul", {context.add("Mul", {x, x}), x});
        const ValueId sum = context.add("Add", {x, scale(context, cube, 0.044715)});
        curve = context.add("Tanh", {scale(context, sum, std::sqrt(2 / std::numbers::pi))});
    } else {
        curve = context.add("Erf", {with(context, "Div", x, std::numbers::sqrt2)});
    }
    const ValueId gate = with(context, "Add", curve, 1);
    return context.finish(node,
                          context.add("Mul", {scale(context, x, 0.5), gate})); // Halved first, it cannot overflow.
}

/// A positive input stays as it is, instead of being divided by `alpha` and multiplied again.
bool expandCelu(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const float alpha = node.floatOr("alpha", 1);
    const ValueId curve =
        scale(context, with(context, "Sub", context.add("Exp", {with(context, "Div", x, alpha)}), 1), alpha);
    return context.finish(node, context.add("Add", {context.add("Relu", {x}), with(context, "Min", curve, 0)}));
}

/// `max(x, 0) + log(1 + exp(-|x|))`, which cannot overflow. What the sum with 1 rounds away is added again after Log,
/// since otherwise all below -17 would give 0, and a model divides by its Softplus or takes the logarithm.
bool expandSoftplus(GraphBuilder& context, const Node& node) {
    const ValueId x = node.input(0);
    const ValueId small = context.add("Exp", {context.add("Neg", {context.add("Abs", {x})})});
    const ValueId sum = with(context, "Add", small, 1);
    const ValueId lost = context.add("Sub", {small, with(context, "Sub", sum, 1)});
    const ValueId tail = context.add("Add", {context.add("Log", {sum}), context.add("Div", {lost, sum})});
    return context.finish(node, context.add("Add", {context.add("Relu", {x}), tail}));
}

std::array<ValueId, 2> clipBounds(GraphBuilder& context, const Node& clip) {
    const ValueId x = clip.input(0);
    const auto bound = [&](const char* name, size_t input, double sign) {
        if (clip.attribute(name))
            return context.number(clip.floatOr(name, 0), x);
        if (clip.input(input) != noId || isInteger(context.element(x)))
            return clip.input(input);
        const ElementType widest = clip.opset < 11 ? ElementType::Float32 : ElementType::Float64;
        return context.number(sign * std::min(largestNumber(context.element(x)), largestNumber(widest)), x);
    };
    return {bound("min", 1, -1), bound("max", 2, 1)};
}

Rules activationRules() {
    return {
        {.id = "hard-sigmoid",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "HardSigmoid as arithmetic around ReLU6, or around Min and Max"),
         .operators = {"HardSigmoid"},
         .forms = {expandHard<hardSigmoidByRelu6>, expandHard<hardSigmoidByMinMax>}},
        {.id = "hard-swish",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "HardSwish as its input times a hard sigmoid"),
         .operators = {"HardSwish"},
         .forms = {hardSwishByHardSigmoid, expandHard<hardSigmoidByRelu6>, expandHard<hardSigmoidByMinMax>}},
        {.id = "gelu",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Gelu as arithmetic around Erf or Tanh"),
         .operators = {"Gelu"},
         .forms = {expandGelu}},
        {.id = "clip",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Clip as Max and Min"),
         .operators = {"Clip"},
         .forms = {clipByMinMax}},
        {.id = "pairwise",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Sum, Mean, Max and Min two inputs at a time"),
         .operators = {"Sum", "Mean", "Max", "Min"},
         .forms = {inPairs}},
        {.id = "arithmetic",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "Reciprocal, Neg and a square as Div or Mul"),
         .operators = {"Reciprocal", "Neg", "Pow"},
         .forms = {byArithmetic}},
    };
}

} // namespace opscope::rewrite
