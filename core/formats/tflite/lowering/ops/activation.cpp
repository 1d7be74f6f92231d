// The usual activations.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/frame.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

#include <cmath>
#include <limits>

namespace opscope::tflite::lowering {
namespace {

void applyActivation(Context& call, const char* op, const Attributes& options = {}) {
    call.set(unary(op, requireFloat(call.input(0)), options));
}

/// Nothing if it is computed. Exporters write the last finite number for no bound.
std::optional<double> clipBound(const Context& call, const char* name, size_t input, double none) {
    if (call.has(input) && !call.inputValue(input).constant)
        return std::nullopt;
    const Tensor* given = call.has(input) ? &call.constant(input, name) : nullptr;
    if (given && given->count() != 1)
        refuseSetting(name, toText(given->dims()), Text::tr("it must be one number."));
    const double bound = given ? given->doubles()[0] : call.node.floatOr(name, static_cast<float>(none));
    return bound * std::copysign(1, none) >= std::numeric_limits<float>::max() ? none : bound;
}

void lowerClip(Context& call) {
    const std::optional<double> low = clipBound(call, "min", 1, -HUGE_VAL);
    const std::optional<double> high = clipBound(call, "max", 2, HUGE_VAL);
    View x = call.input(0);
    if (low && high) {
        call.set(clamped(x, *low, *high));
        return;
    }
    x = low ? clamped(x, *low, HUGE_VAL) : elementwise("MAXIMUM", {x, reshaped(call.input(1), {})});
    call.set(high ? clamped(x, -HUGE_VAL, *high) : elementwise("MINIMUM", {x, reshaped(call.input(2), {})}));
}

/// By RELU6, which fuses into the layer before it; no delegate takes RELU_0_TO_1.
void lowerHardSigmoid(Context& call) {
    const double slope = static_cast<float>(6.0 * call.node.floatOr("alpha", 0.2F));
    const View x = requireFloat(call.input(0)) * (std::abs(slope - 1) < 2e-7 ? 1 : slope);
    call.set(clamped(x + 6.0 * call.node.floatOr("beta", 0.5F), 0, 6) * (1.0 / 6));
}

void lowerGelu(Context& call) {
    const std::string form = call.node.stringOr("approximate", "none");
    if (form != "none" && form != "tanh")
        rejectUndefined("approximate", form);
    if (call.builder.isFor(Delegate::Micro))
        throw Refusal("operator-not-supported", Text::tr("Opscope has no form of it in LiteRT's operators."),
                      cutRemedy());
    applyActivation(call, "GELU", {{"approximate", int64_t{form == "tanh"}}});
}

void lowerPRelu(Context& call) {
    const View x = call.input(0);
    View slope = call.input(1);
    // Before opset 7 a vector of slopes goes by channel, not by the last axis.
    if (call.node.opset < 7 && slope.rank() == 1 && x.rank() > 2) {
        Dims dims(x.rank() - 1, 1);
        dims[0] = slope.count();
        slope = reshaped(slope, dims);
    }
    if (x.element() == ElementType::Float32 && slope.number()) {
        applyActivation(call, "LEAKY_RELU", {{"alpha", static_cast<float>(*slope.number())}});
        return;
    }
    // The delegates take PRELU only with a constant slope for each position of the last axis.
    const Dims dims = withRank(slope, x.rank()).dims;
    const auto axis = std::ranges::find(dims, slope.count()) - dims.begin();
    if (x.element() == ElementType::Float32 && slope.isConstant() && axis < x.rank() && x.dims[axis] == slope.count()) {
        const Frame frame = Frame::along(x, axis);
        if (frame.axisOf(axis) == frame.rank() - 1) {
            const ValueId input = frame.store(x);
            const ValueId slopes = plain(reshaped(slope, {slope.count()}));
            call.set(frame.view(call.builder.add("PRELU", {input, slopes}, call.builder.type(input)), x.dims));
            return;
        }
    }
    call.set(clamped(x, 0, HUGE_VAL) + clamped(x, -HUGE_VAL, 0) * slope);
}

void lowerElu(Context& call) {
    const View x = requireFloat(call.input(0));
    const float alpha = call.node.floatOr("alpha", 1);
    call.set(alpha == 1 ? unary("ELU", x) : clamped(x, 0, HUGE_VAL) + unary("ELU", clamped(x, -HUGE_VAL, 0)) * alpha);
}

/// Before opset 13, all axes from `axis` on count as one.
template <View (*Normalize)(const View&, int64_t)>
void lowerAlongAxis(Context& call) {
    const View x = requireFloat(call.input(0));
    const int64_t axis = checkedAxis(call.node.intOr("axis", call.node.opset < 13 ? 1 : -1), x.rank());
    Dims dims = x.dims;
    for (int64_t later = axis + 1; call.node.opset < 13 && later < x.rank(); ++later)
        dims[axis] *= std::exchange(dims[later], 1);
    call.set(reshaped(Normalize(reshaped(x, dims), axis), x.dims));
}

/// No delegate takes LOG_SOFTMAX.
View logSoftmax(const View& x, int64_t axis) {
    const View shifted = x - reduced("REDUCE_MAX", x, {axis});
    return shifted - unary("LOG", reduced("SUM", unary("EXP", shifted), {axis}));
}

} // namespace

Operators activationOperators() {
    return {
        {"Clip", lowerClip},
        {"Elu", lowerElu},
        {"Gelu", lowerGelu},
        {"HardSigmoid", lowerHardSigmoid},
        {"HardSwish", [](Context& call) { applyActivation(call, "HARD_SWISH"); }},
        {"LeakyRelu",
         [](Context& call) { applyActivation(call, "LEAKY_RELU", {{"alpha", call.node.floatOr("alpha", 0.01F)}}); }},
        {"LogSoftmax", lowerAlongAxis<logSoftmax>},
        {"PRelu", lowerPRelu},
        {"Relu", [](Context& call) { call.set(clamped(call.input(0), 0, HUGE_VAL)); }},
        {"Sigmoid", [](Context& call) { applyActivation(call, "LOGISTIC"); }},
        {"Softmax", lowerAlongAxis<softmax>},
        {"Tanh", [](Context& call) { applyActivation(call, "TANH"); }},
    };
}

} // namespace opscope::tflite::lowering
