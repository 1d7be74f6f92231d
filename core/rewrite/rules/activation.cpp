// Elementwise operators in terms of plainer ones.
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace opscope::rewrite {
namespace {

ValueId with(Site& site, const char* op, ValueId x, double number) {
    return site.add(op, {x, site.number(number, x)});
}

/// `alpha * x + beta` held between 0 and 1. It is clipped at six times that, since ReLU6 is the Clip that all have.
ValueId hardSigmoidByRelu6(Site& site, ValueId x, float alpha, float beta) {
    site.roundOtherwise();
    const ValueId line = with(site, "Add", scale(site, x, 6 * alpha), 6 * beta);
    return scale(site, site.add("Clip", {line, site.number(0, x), site.number(6, x)}), 1.0 / 6);
}

ValueId hardSigmoidByMinMax(Site& site, ValueId x, float alpha, float beta) {
    return with(site, "Min", with(site, "Max", with(site, "Add", scale(site, x, alpha), beta), 0), 1);
}

constexpr float hardSwishAlpha = 1.0F / 6;
constexpr float hardSwishBeta = 0.5F;

template <auto hardSigmoid>
bool expandHardSigmoid(Site& site, const Node& node) {
    return site.finish(node, hardSigmoid(site, node.input(0), node.floatOr("alpha", 0.2F), node.floatOr("beta", 0.5F)));
}

template <auto hardSigmoid>
bool expandHardSwish(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    return site.finish(node, site.add("Mul", {x, hardSigmoid(site, x, hardSwishAlpha, hardSwishBeta)}));
}

bool clipByMinMax(Site& site, const Node& node) {
    const auto [low, high] = clipBounds(site, node);
    ValueId x = node.input(0);
    if (low != noId)
        x = site.add("Max", {x, low});
    if (high != noId)
        x = site.add("Min", {x, high});
    return site.finish(node, x);
}

bool inPairs(Site& site, const Node& node) {
    const bool adds = node.is("Sum") || node.is("Mean");
    if (!adds && node.inputs.size() <= 2)
        return false;
    if (node.is("Mean") && isHalf(site.element(node.input(0))))
        throw Inexact(Text::tr("In half precision, its replacement could overflow where it does not."));
    // A runtime may divide or multiply by the reciprocal, which is the same only for a power of two.
    if (node.is("Mean") && !std::has_single_bit(node.inputs.size()))
        site.roundOtherwise();
    ValueId result = node.input(0);
    for (size_t i = 1; i < node.inputs.size(); ++i)
        result = site.add(adds ? "Add" : node.op.c_str(), {result, node.inputs[i]});
    return site.finish(node, node.is("Mean") ? with(site, "Div", result, double(node.inputs.size())) : result);
}

bool byArithmetic(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    if (node.is("Reciprocal"))
        return site.finish(node, site.add("Div", {site.number(1, x), x}));
    if (node.is("Neg"))
        return site.finish(node, scale(site, x, -1));
    const Tensor exponent = site.constant(node.input(1));
    const bool addsAxes = !exponent.dims().empty() && std::ssize(exponent.dims()) > site.rank(x);
    return exponent.count() == 1 && exponent.doubles()[0] == 2 && !addsAxes &&
           site.finish(node, site.add("Mul", {x, x}));
}

} // namespace

bool hardSwishByHardSigmoid(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    const ValueId gate = site.add("HardSigmoid", {x}, {{"alpha", hardSwishAlpha}, {"beta", hardSwishBeta}});
    return site.finish(node, site.add("Mul", {x, gate}));
}

/// Each variant keeps its own formula: one is not passed off for the other.
bool expandGelu(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    ValueId curve = noId;
    if (node.stringOr("approximate", "none") == "tanh") {
        const ValueId cube = site.add("Mul", {site.add("Mul", {x, x}), x});
        const ValueId sum = site.add("Add", {x, scale(site, cube, 0.044715)});
        curve = site.add("Tanh", {scale(site, sum, std::sqrt(2 / std::numbers::pi))});
    } else {
        curve = site.add("Erf", {with(site, "Div", x, std::numbers::sqrt2)});
    }
    const ValueId gate = with(site, "Add", curve, 1);
    return site.finish(node, site.add("Mul", {scale(site, x, 0.5), gate})); // Halved first, it cannot overflow.
}

/// A positive input stays as it is, instead of being divided by `alpha` and multiplied again.
bool expandCelu(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    const float alpha = node.floatOr("alpha", 1);
    const ValueId curve = scale(site, with(site, "Sub", site.add("Exp", {with(site, "Div", x, alpha)}), 1), alpha);
    return site.finish(node, site.add("Add", {site.add("Relu", {x}), with(site, "Min", curve, 0)}));
}

/// `max(x, 0) + log(1 + exp(-|x|))`, which cannot overflow. What the sum with 1 rounds away is added again after Log,
/// since otherwise all below -17 would give 0, and a model divides by its Softplus or takes the logarithm.
bool expandSoftplus(Site& site, const Node& node) {
    const ValueId x = node.input(0);
    const ValueId small = site.add("Exp", {site.add("Neg", {site.add("Abs", {x})})});
    const ValueId sum = with(site, "Add", small, 1);
    const ValueId lost = site.add("Sub", {small, with(site, "Sub", sum, 1)});
    const ValueId tail = site.add("Add", {site.add("Log", {sum}), site.add("Div", {lost, sum})});
    return site.finish(node, site.add("Add", {site.add("Relu", {x}), tail}));
}

std::array<ValueId, 2> clipBounds(Site& site, const Node& clip) {
    const ValueId x = clip.input(0);
    const auto bound = [&](const char* name, size_t input, double sign) {
        if (clip.attribute(name))
            return site.number(clip.floatOr(name, 0), x);
        if (clip.input(input) != noId || isInteger(site.element(x)))
            return clip.input(input);
        const ElementType widest = clip.opset < 11 ? ElementType::Float32 : ElementType::Float64;
        return site.number(sign * std::min(largestNumber(site.element(x)), largestNumber(widest)), x);
    };
    return {bound("min", 1, -1), bound("max", 2, 1)};
}

Rules activationRules() {
    return {
        {.id = "hard-sigmoid",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "HardSigmoid as arithmetic around ReLU6, or around Min and Max"),
         .operators = {"HardSigmoid"},
         .forms = {expandHardSigmoid<hardSigmoidByRelu6>, expandHardSigmoid<hardSigmoidByMinMax>}},
        {.id = "hard-swish",
         .summary = QT_TRANSLATE_NOOP("opscope::Text", "HardSwish as its input times a hard sigmoid"),
         .operators = {"HardSwish"},
         .forms = {hardSwishByHardSigmoid, expandHardSwish<hardSigmoidByRelu6>, expandHardSwish<hardSigmoidByMinMax>}},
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
