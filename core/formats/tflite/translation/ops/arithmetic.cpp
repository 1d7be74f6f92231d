// Activations, arithmetic, comparisons, reductions and changes of type.
#include "formats/tflite/translation/operators.h"

#include <numbers>

namespace opscope::tflite::translation {
namespace {

Translate clipped(float lowest, float highest) {
    return [=](OperatorCall& call) {
        const ValueId x = call.real(0);
        return Values{call.elementwise("Clip", {x, call.onnx.scalar(lowest, x), call.onnx.scalar(highest, x)})};
    };
}

/// In the order in which PyTorch exports it, which runtimes know.
Values gelu(OperatorCall& call) {
    const ValueId x = call.real(0);
    const auto with = [&](const char* op, ValueId value, float number) {
        return call.elementwise(op, {value, call.onnx.scalar(number, x)});
    };
    ValueId curve = noId;
    if (call.option("approximate") == 0) {
        curve = call.elementwise("Erf", {with("Div", x, std::numbers::sqrt2_v<float>)});
    } else {
        const ValueId cubic = call.elementwise("Add", {x, with("Mul", with("Pow", x, 3), 0.044715F)});
        curve = call.elementwise(
            "Tanh", {with("Mul", cubic, std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>)});
    }
    return {with("Mul", call.elementwise("Mul", {x, with("Add", curve, 1)}), 0.5F)};
}

/// Adds an operator that works along the last axis, which is the second of a planar image.
ValueId alongChannels(OperatorCall& call, ValueId x, const std::function<ValueId(ValueId, int64_t axis)>& make) {
    const int64_t axis = tf::wasNchw(call.onnx, x) ? 1 : -1;
    return call.inEitherLayout(x, [&](ValueId laidOut) { return make(laidOut, axis); });
}

Values softmax(OperatorCall& call) {
    const bool isLog = call.node.op == "LOG_SOFTMAX";
    ValueId x = call.real(0);
    if (const float beta = isLog ? 1 : call.node.floatOr("beta", 0); beta != 1)
        x = call.elementwise("Mul", {x, call.onnx.scalar(beta, x)});
    return {alongChannels(call, x, [&](ValueId value, int64_t axis) {
        return call.onnx.add(isLog ? "LogSoftmax" : "Softmax", {value}, {{"axis", axis}});
    })};
}

Values l2Normalization(OperatorCall& call) {
    constexpr float leastNorm = 1e-6F;
    return {alongChannels(call, call.real(0), [&](ValueId x, int64_t axis) {
        const ValueId norm = call.onnx.add("ReduceL2", {x}, {{"axes", Dims{axis}}});
        return call.onnx.add("Div", {x, call.onnx.add("Max", {norm, call.onnx.scalar(leastNorm, x)})});
    })};
}

Values changedType(OperatorCall& call) {
    const ElementType type = call.declaredOutput().type.element;
    ValueId given = call.stored(0);
    // LiteRT saturates where ONNX says nothing. Real numbers seldom leave the range of the wider integers.
    if (const int bits = elementBits(type);
        call.onnx.element(given) == ElementType::Float32 && isInteger(type) && bits <= 16) {
        const bool isUnsigned = type == ElementType::UInt4 || type == ElementType::UInt8 || type == ElementType::UInt16;
        const int lowest = isUnsigned ? 0 : -(1 << (bits - 1));
        given = call.elementwise("Clip", {given, call.onnx.float32(static_cast<float>(lowest)),
                                          call.onnx.float32(static_cast<float>(lowest + (1 << bits) - 1))});
    }
    return {call.inEitherLayout(given, [&](ValueId x) { return call.onnx.cast(x, type); })};
}

Values dequantize(OperatorCall& call) {
    const ValueId x = call.real(0);
    if (elementBits(call.onnx.element(x)) == 32 || !isFloating(call.onnx.element(x)))
        return {x};
    return call.onnx.isConstant(x) ? Values{call.widened(x)} : changedType(call);
}

/// A result on a grid is quantized like any other. QuantizeLinear does not give int32.
Values requantize(OperatorCall& call) {
    const ValueId x = call.real(0);
    const std::optional<QuantParams> grid = quantParamsOf(call.declaredOutput());
    if (!grid || call.declaredOutput().type.element != ElementType::Int32)
        return {x};
    tf::TranslationContext& onnx = call.onnx;
    const ValueId steps = onnx.add("Round", {onnx.add("Div", {x, onnx.float32(grid->scale)})});
    return {onnx.cast(onnx.add("Add", {steps, onnx.float32(static_cast<float>(grid->zeroPoint))}), ElementType::Int32)};
}

Translate reduction(const char* op) {
    return [op](OperatorCall& call) {
        return call.tensorFlow(op, {call.real(0), call.stored(1)}, {call.flagSetting("keep_dims")});
    };
}

Translate extremePosition(const char* op) {
    return [op](OperatorCall& call) { return call.tensorFlow(op, {call.real(0), call.stored(1)}); };
}

Values topK(OperatorCall& call) {
    return call.onnx.addMany("TopK", {call.real(0), call.onnx.asList(call.stored(1))}, {}, 2);
}

/// The inputs are positions, the depth, and what stands at a position and elsewhere. ONNX's OneHot would count a
/// negative position from the end.
Values oneHot(OperatorCall& call) {
    tf::TranslationContext& onnx = call.onnx;
    const ValueId positions = call.stored(0);
    const int64_t rank = onnx.rank(positions) + 1;
    const int64_t axis = call.option("axis") == -1 ? rank - 1 : call.option("axis");
    const ValueId column = onnx.add("Unsqueeze", {positions, onnx.integers({axis})});
    Dims shape(rank - onnx.axisOf(column, axis), 1);
    shape[0] = -1;
    const ValueId depth = onnx.reshape(onnx.cast(call.stored(1), onnx.element(positions)), {});
    const ValueId places = onnx.add("Range", {onnx.scalar(0, depth), depth, onnx.scalar(1, depth)});
    return call.tensorFlow("SelectV2",
                           {onnx.add("Equal", {column, onnx.reshape(places, shape)}), call.real(2), call.real(3)});
}

/// They take their real inputs as TensorFlow's operator does, and have no options.
constexpr std::pair<const char*, const char*> plainArithmetic[] = {
    {"ABS", "Abs"},
    {"ADD", "Add"},
    {"ADD_N", "AddN"},
    {"CEIL", "Ceil"},
    {"COS", "Cos"},
    {"DIV", "Div"},
    {"ELU", "Elu"},
    {"EQUAL", "Equal"},
    {"EXP", "Exp"},
    {"FLOOR", "Floor"},
    {"FLOOR_DIV", "FloorDiv"},
    {"FLOOR_MOD", "FloorMod"},
    {"GREATER", "Greater"},
    {"GREATER_EQUAL", "GreaterEqual"},
    {"LESS", "Less"},
    {"LESS_EQUAL", "LessEqual"},
    {"LOG", "Log"},
    {"LOGICAL_AND", "LogicalAnd"},
    {"LOGICAL_NOT", "LogicalNot"},
    {"LOGICAL_OR", "LogicalOr"},
    {"LOGISTIC", "Sigmoid"},
    {"MAXIMUM", "Maximum"},
    {"MINIMUM", "Minimum"},
    {"MUL", "Mul"},
    {"NEG", "Neg"},
    {"NOT_EQUAL", "NotEqual"},
    {"POW", "Pow"},
    {"RANGE", "Range"},
    {"RELU", "Relu"},
    {"RELU6", "Relu6"},
    {"ROUND", "Round"},
    {"RSQRT", "Rsqrt"},
    {"SELECT", "Select"},
    {"SELECT_V2", "SelectV2"},
    {"SIGN", "Sign"},
    {"SIN", "Sin"},
    {"SQRT", "Sqrt"},
    {"SQUARE", "Square"},
    {"SQUARED_DIFFERENCE", "SquaredDifference"},
    {"STABLEHLO_ADD", "Add"},
    {"STABLEHLO_MAXIMUM", "Maximum"},
    {"STABLEHLO_MINIMUM", "Minimum"},
    {"STABLEHLO_MULTIPLY", "Mul"},
    {"SUB", "Sub"},
    {"TANH", "Tanh"},
    {"ZEROS_LIKE", "ZerosLike"},
};

} // namespace

Operators arithmeticOperators() {
    Operators operators = {
        {"ARG_MAX", extremePosition("ArgMax")},
        {"ARG_MIN", extremePosition("ArgMin")},
        {"CAST", changedType},
        {"CUMSUM",
         [](OperatorCall& call) {
             return call.tensorFlow("Cumsum", {call.real(0), call.onnx.reshape(call.stored(1), {})},
                                    {call.flagSetting("exclusive"), call.flagSetting("reverse")});
         }},
        {"DENSIFY", [](OperatorCall& call) { return Values{call.stored(0)}; }},
        {"DEQUANTIZE", dequantize},
        {"GELU", gelu},
        {"HARD_SWISH", [](OperatorCall& call) { return Values{call.elementwise("HardSwish", {call.real(0)})}; }},
        {"L2_NORMALIZATION", l2Normalization},
        {"LEAKY_RELU",
         [](OperatorCall& call) { return call.tensorFlow("LeakyRelu", {call.real(0)}, {call.floatSetting("alpha")}); }},
        {"LOG_SOFTMAX", softmax},
        {"MEAN", reduction("Mean")},
        {"ONE_HOT", oneHot},
        {"PRELU", [](OperatorCall& call) { return Values{call.elementwise("PRelu", call.realInputs())}; }},
        {"QUANTIZE", requantize},
        {"REDUCE_ALL", reduction("All")},
        {"REDUCE_ANY", reduction("Any")},
        {"REDUCE_MAX", reduction("Max")},
        {"REDUCE_MIN", reduction("Min")},
        {"REDUCE_PROD", reduction("Prod")},
        {"RELU_0_TO_1", clipped(0, 1)},
        {"RELU_N1_TO_1", clipped(-1, 1)},
        {"SOFTMAX", softmax},
        {"SUM", reduction("Sum")},
        {"TOPK_V2", topK},
    };
    for (const auto& [builtin, same] : plainArithmetic)
        operators.emplace(builtin, [op = same](OperatorCall& call) { return call.tensorFlow(op, call.realInputs()); });
    return operators;
}

} // namespace opscope::tflite::translation
