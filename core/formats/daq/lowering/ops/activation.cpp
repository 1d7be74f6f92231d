// Activations: functions of one value, and Softmax.
#include "formats/daq/lowering/arithmetic.h"
#include "formats/daq/lowering/arrange.h"
#include "formats/daq/lowering/movement.h"
#include "formats/daq/lowering/operators.h"

#include <cmath>
#include <limits>
#include <numbers>

namespace opscope::convert {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

void lowerClip(LoweringContext& call) {
    View x = call.input(0);
    const auto isComputed = [&](size_t index) { return call.has(index) && !call.inputValue(index).constant; };
    if (!isComputed(1) && !isComputed(2)) {
        call.set(clip(x, call.number("min", 1, -infinity), call.number("max", 2, infinity)));
        return;
    }
    if (call.has(1))
        x = combine(LayerType::Maximum, x, call.input(1));
    call.set(call.has(2) ? combine(LayerType::Minimum, x, call.input(2)) : x);
}

void lowerPRelu(LoweringContext& call) {
    const View x = call.input(0);
    View slope = call.input(1);
    // Before opset 7 a vector of slopes goes by channel, not by the last axis.
    if (call.node.opset < 7 && slope.rank() == 1 && x.rank() > 2)
        slope = alongAxis(slope, 1, x.rank());
    call.set(combine(LayerType::Prelu, x, slope));
}

void lowerLeakyRelu(LoweringContext& call) {
    const View x = call.input(0);
    call.set(combine(LayerType::Prelu, x, finiteScalar(x, call.node.floatOr("alpha", 0.01F))));
}

/// x where it is positive, else alpha * (exp(x / width) - 1).
View exponentialLinear(const View& x, float alpha, float width = 1) {
    return relu(x) + (decay(relu(-x) * (-1 / width)) - 1) * alpha;
}

void lowerSelu(LoweringContext& call) {
    // Opset 1 has the same defaults, to fewer digits.
    const bool isFirst = call.node.opset < 6;
    const float alpha = call.node.floatOr("alpha", isFirst ? 1.6732F : 1.67326319F);
    call.set(exponentialLinear(call.input(0), alpha) * call.node.floatOr("gamma", isFirst ? 1.0507F : 1.05070102F));
}

void lowerCelu(LoweringContext& call) {
    const float alpha = call.node.floatOr("alpha", 1);
    if (!(alpha > 0))
        refuseSetting("alpha", toText(alpha), Text::tr("it must be positive."), cutRemedy());
    call.set(exponentialLinear(call.input(0), alpha, alpha));
}

View hardSigmoid(const View& x, float alpha, float beta) {
    // HardSwish's 1/6 is not exact in float32, and the factor of 1 that it stands for needs no layer.
    const float slope = alpha == 1.0F / 6 ? 1 : alpha * 6;
    return clamp(x * slope + beta * 6, FuseCode::Relu6) * (1.0F / 6);
}

/// relu(x) + log(1 + exp(-|x|)), which cannot overflow.
View softplus(const View& x) {
    const View small = decay(-absolute(x));
    const View sum = small + 1;
    // What rounding the sum has lost is all of the result when x is far below 0.
    return relu(x) + (logarithm(sum) + (small - (sum - 1)));
}

/// tanh(softplus(x)) is n / (n + 2) with n = e^x * (e^x + 2), and is 1 in float32 long before x is 20.
View mish(const View& x) {
    const View growth = exponential(clip(x, -infinity, 20));
    const View numerator = growth * (growth + 2);
    return x * (numerator / (numerator + 2));
}

/// A polynomial close to `factor` * atanh(erf(x)).
View inverseTanhOfErf(const View& x, float factor) {
    x.builder->approximate(
        {"erf-approximated", Text::tr("daq has no Erf; the tanh of a polynomial stands in for it, within 3e-6.")});
    const View square = x * x;
    View polynomial = square * (3.224419e-5F * factor);
    for (const float coefficient : {-4.151389e-4F, -4.968222e-4F, 0.1029329F})
        polynomial = (polynomial + coefficient * factor) * square;
    return (polynomial + 1.128358F * factor) * x;
}

View errorFunction(const View& x) {
    return hyperbolicTangent(inverseTanhOfErf(x, 1));
}

void lowerGelu(LoweringContext& call) {
    const View x = call.input(0);
    const std::string form = call.node.stringOr("approximate", "none");
    // (1 + tanh(t)) / 2 is sigmoid(2t).
    if (form == "none") {
        call.set(sigmoid(inverseTanhOfErf(x * (1 / std::numbers::sqrt2_v<float>), 2)) * x);
    } else if (form == "tanh") {
        const float factor = 2 * std::sqrt(2 / std::numbers::pi_v<float>);
        call.set(sigmoid((x * x * (0.044715F * factor) + factor) * x) * x);
    } else {
        refuseSetting("approximate", toText(form), Text::tr("ONNX does not define that."));
    }
}

/// Before opset 13 a softmax spans all axes from `axis` on.
std::vector<int64_t> softmaxAxes(const LoweringContext& call, const View& x) {
    if (call.node.opset >= 13)
        return {checkedAxis(call.node.intOr("axis", -1), x.rank())};
    return axesFrom(checkedAxis(call.node.intOr("axis", 1), x.rank()), x.rank());
}

void lowerSoftmax(LoweringContext& call) {
    const View input = call.input(0);
    const std::vector<int64_t> axes = softmaxAxes(call, input);
    Dims merged = input.dims;
    for (const int64_t axis : std::span(axes).subspan(1))
        merged[axes[0]] *= std::exchange(merged[axis], 1);
    View x = reshape(input, merged);
    moveToChannels(x, axes[0]);
    call.set(reshape(withOperand(x, call.builder.softmax(x.operand)), input.dims));
}

void lowerLogSoftmax(LoweringContext& call) {
    const View x = call.input(0);
    const std::vector<int64_t> axes = softmaxAxes(call, x);
    // The logarithm of a softmax would be minus infinity wherever that underflows.
    const View shifted = x - reduce(Reduction::Max, x, axes);
    call.set(shifted - logarithm(reduce(Reduction::Sum, exponential(shifted), axes)));
}

} // namespace

Operators activationOperators() {
    const char* erf = QT_TRANSLATE_NOOP("opscope::Text", "Erf is approximated, within 3e-6.");
    return {
        {"Celu", lowerCelu},
        {"Clip", lowerClip,
         QT_TRANSLATE_NOOP("opscope::Text", "Below API level 29 the range starts at zero or is centred on it.")},
        {"Elu",
         [](LoweringContext& call) { call.set(exponentialLinear(call.input(0), call.node.floatOr("alpha", 1))); }},
        {"Erf", lowerUnary<errorFunction>, erf},
        {"Gelu", lowerGelu, erf},
        {"HardSigmoid",
         [](LoweringContext& call) {
             call.set(hardSigmoid(call.input(0), call.node.floatOr("alpha", 0.2F), call.node.floatOr("beta", 0.5F)));
         }},
        {"HardSwish",
         [](LoweringContext& call) { call.set(call.input(0) * hardSigmoid(call.input(0), 1.0F / 6, 0.5F)); }},
        {"LeakyRelu", lowerLeakyRelu},
        {"LogSoftmax", lowerLogSoftmax, nullptr, 29},
        {"Mish", lowerUnary<mish>, nullptr, 29},
        {"PRelu", lowerPRelu},
        {"Relu", lowerUnary<relu>},
        {"Selu", lowerSelu},
        {"Sigmoid", lowerUnary<sigmoid>},
        {"Softmax", lowerSoftmax},
        {"Softplus", lowerUnary<softplus>, nullptr, 29},
        {"Softsign", [](LoweringContext& call) { call.set(call.input(0) / (absolute(call.input(0)) + 1)); }},
        {"Tanh", lowerUnary<hyperbolicTangent>},
    };
}

} // namespace opscope::convert
