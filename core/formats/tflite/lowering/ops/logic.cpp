// Comparisons, choices, casts, remainders, and operators on bits.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

namespace opscope::tflite::lowering {
namespace {

/// Before opset 7, `axis` may say where the second operand's axes start.
Views broadcastOperands(const Context& call) {
    Views operands = call.inputs();
    if (call.node.intOr("broadcast", 0) != 0 && call.node.attribute("axis"))
        refuseSetting("axis", QString::number(call.node.intOr("axis", 0)),
                      Text::tr("broadcasting by axis is obsolete."));
    return operands;
}

void compareOperator(Context& call) {
    static const std::map<std::string, std::string> builtins{
        {"And", "LOGICAL_AND"}, {"Equal", "EQUAL"},
        {"Greater", "GREATER"}, {"GreaterOrEqual", "GREATER_EQUAL"},
        {"Less", "LESS"},       {"LessOrEqual", "LESS_EQUAL"},
        {"Not", "LOGICAL_NOT"}, {"Or", "LOGICAL_OR"},
        {"Xor", "NOT_EQUAL"}};
    call.set(elementwise(builtins.at(call.node.op), broadcastOperands(call), ElementType::Bool));
}

void whereOperator(Context& call) {
    call.set(chosen(call.input(0), call.input(1), call.input(2)));
}

void extremeOperator(Context& call) {
    const Views operands = call.inputs();
    View result = operands.front();
    for (size_t index = 1; index < operands.size(); ++index)
        result = elementwise(call.node.is("Max") ? "MAXIMUM" : "MINIMUM", {result, operands[index]});
    call.set(result);
}

void castOperator(Context& call) {
    const View x = call.input(0);
    const ElementType to = call.resultElement();
    if (to == ElementType::Bool)
        call.set(x.element() == to ? x : elementwise("NOT_EQUAL", {x, scalarLike(x, 0)}, to));
    else if (to == ElementType::Float32 || to == ElementType::Float16 || to == ElementType::Float64)
        call.set(cast(x, ElementType::Float32));
    else if (isInteger(to) && elementBits(to) >= 8)
        call.set(wrapped(cast(x, ElementType::Int32), to));
    else
        refuseType(to);
}

void modOperator(Context& call) {
    const View a = call.input(0);
    const View b = call.input(1);
    if (call.node.intOr("fmod", 0) == 0)
        return call.set(elementwise("FLOOR_MOD", {a, b}));
    // C's remainder has the sign of the dividend, and FLOOR_MOD's that of the divisor.
    const View size = unary("ABS", b);
    call.set(elementwise("FLOOR_MOD", {a, chosen(isBelow(a, 0), unary("NEG", size), size)}));
}

/// StableHLO's operators do not broadcast.
View onEqualShapes(const std::string& op, const View& a, const View& b, const Dims& dims) {
    return elementwise(op, {broadcast(a, dims), broadcast(b, dims)});
}

void bitwiseOperator(Context& call) {
    const View a = call.input(0);
    if (call.node.is("BitwiseNot"))
        return call.set(wrapped(scalarLike(a, -1) - a, call.resultElement()));
    const View b = call.input(1);
    const View inBoth = onEqualShapes("STABLEHLO_AND", a, b, call.resultDims());
    const View inOne = elementwise("BITWISE_XOR", {a, b});
    if (call.node.is("BitwiseOr"))
        call.set(elementwise("BITWISE_XOR", {inOne, inBoth}));
    else
        call.set(call.node.is("BitwiseAnd") ? inBoth : inOne);
}

void shiftOperator(Context& call) {
    const View x = call.input(0);
    const View places = clamped(call.input(1), 0, elementBits(call.resultElement()));
    if (call.node.stringOr("direction", "") == "RIGHT")
        call.set(elementwise("RIGHT_SHIFT", {x, places}));
    else
        call.set(wrapped(onEqualShapes("STABLEHLO_SHIFT_LEFT", x, places, call.resultDims()), call.resultElement()));
}

} // namespace

Operators logicOperators() {
    return {
        {"And", compareOperator},
        {"BitShift", shiftOperator},
        {"BitwiseAnd", bitwiseOperator},
        {"BitwiseNot", bitwiseOperator},
        {"BitwiseOr", bitwiseOperator},
        {"BitwiseXor", bitwiseOperator},
        {"Cast", castOperator},
        {"CastLike", castOperator},
        {"Equal", compareOperator},
        {"Greater", compareOperator},
        {"GreaterOrEqual", compareOperator},
        {"Less", compareOperator},
        {"LessOrEqual", compareOperator},
        {"Max", extremeOperator},
        {"Min", extremeOperator},
        {"Mod", modOperator},
        {"Not", compareOperator},
        {"Or", compareOperator},
        {"Where", whereOperator},
        {"Xor", compareOperator},
    };
}

} // namespace opscope::tflite::lowering
