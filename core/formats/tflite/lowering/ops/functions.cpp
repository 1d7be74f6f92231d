// Functions of one number. Those that LiteRT lacks are spelt so that they neither cancel near 0 nor overflow early.
#include "formats/tflite/lowering/arithmetic.h"
#include "formats/tflite/lowering/choosing.h"
#include "formats/tflite/lowering/movement.h"
#include "formats/tflite/lowering/operators.h"

#include <numbers>

namespace opscope::tflite::lowering {
namespace {

/// The coefficients start with the constant one.
View polynomialOf(const View& x, std::initializer_list<double> coefficients) {
    auto next = std::rbegin(coefficients);
    View sum = scalarLike(x, *next);
    while (++next != std::rend(coefficients))
        sum = x * sum + *next;
    return sum;
}

View logOfOnePlus(const View& x) {
    const View series = x * polynomialOf(x, {1, -1.0 / 2, 1.0 / 3, -1.0 / 4, 1.0 / 5});
    return chosen(isBelow(unary("ABS", x), 1.0 / 16), series, unary("LOG", x + 1));
}

/// From here on, the root in asinh and acosh rounds to its argument.
constexpr double largeArgument = 4096;

View logOfDouble(const View& x) {
    return unary("LOG", x) + std::numbers::ln2;
}

/// ATAN2 does not broadcast.
View angleOf(const View& y, const View& x) {
    return elementwise("ATAN2", {y, broadcast(x, y.dims)});
}

View otherSideOf(const View& x) {
    return unary("SQRT", (scalarLike(x, 1) - x) * (x + 1));
}

View hyperbolicCosine(const View& x) {
    const View root = unary("EXP", unary("ABS", x) * 0.5);
    return root * 0.5 * root + scalarLike(x, 0.5) / root / root;
}

View areaSine(const View& x) {
    const View size = unary("ABS", x);
    const View square = x * x;
    const View small = logOfOnePlus(size + square / (unary("SQRT", square + 1) + 1));
    const View area = chosen(isAbove(size, largeArgument), logOfDouble(size), small);
    return chosen(isBelow(x, 0), unary("NEG", area), area);
}

View areaCosine(const View& x) {
    const View excess = x + -1;
    const View small = logOfOnePlus(excess + unary("SQRT", excess) * unary("SQRT", x + 1));
    return chosen(isAbove(x, largeArgument), logOfDouble(x), small);
}

/// The polynomial is a minimax fit of atanh(erf x) / x up to 4, where erf rounds to 1. The relative error is 1e-7.
View errorFunction(const View& x) {
    const View near = clamped(x, -4, 4);
    return unary("TANH", near * polynomialOf(near * near, {1.12837927, 0.102769055, -1.9182689e-4, -6.19789582e-4,
                                                           8.76398657e-5, -5.66902674e-6, 1.41893606e-7}));
}

template <auto formula>
void byFormula(Context& call) {
    call.set(formula(requireFloat(call.input(0))));
}

/// LiteRT has these under ONNX's names.
void sameFunction(Context& call) {
    const std::string op = QByteArray::fromStdString(call.node.op).toUpper().toStdString();
    call.set(unary(op, requireFloat(call.input(0))));
}

void absOperator(Context& call) {
    call.set(wrapped(unary("ABS", call.input(0)), call.resultElement()));
}

void negOperator(Context& call) {
    call.set(wrapped(unary("NEG", call.input(0)), call.resultElement()));
}

void signOperator(Context& call) {
    const View x = call.input(0);
    if (call.builder.isFor(Delegate::Micro))
        call.set(cast(isAbove(x, 0), x.element()) - cast(isBelow(x, 0), x.element()));
    else
        call.set(unary("SIGN", x));
}

void isInfOperator(Context& call) {
    const View x = requireFloat(call.input(0));
    const bool above = call.node.intOr("detect_positive", 1) != 0;
    const bool below = call.node.intOr("detect_negative", 1) != 0;
    constexpr double largest = std::numeric_limits<float>::max();
    if (above && below)
        call.set(isAbove(unary("ABS", x), largest));
    else
        call.set(above ? isAbove(x, largest) : below ? isBelow(x, -largest) : isBelow(x, x));
}

} // namespace

Operators functionOperators() {
    return {
        {"Abs", absOperator},
        {"Acos", byFormula<[](const View& x) { return angleOf(otherSideOf(x), x); }>},
        {"Acosh", byFormula<areaCosine>},
        {"Asin", byFormula<[](const View& x) { return angleOf(x, otherSideOf(x)); }>},
        {"Asinh", byFormula<areaSine>},
        {"Atan", byFormula<[](const View& x) { return angleOf(x, scalarLike(x, 1)); }>},
        {"Atanh", byFormula<[](const View& x) { return (logOfOnePlus(x) - logOfOnePlus(unary("NEG", x))) * 0.5; }>},
        {"Ceil", sameFunction},
        {"Cos", sameFunction},
        {"Cosh", byFormula<hyperbolicCosine>},
        {"Erf", byFormula<errorFunction>},
        {"Exp", sameFunction},
        {"Floor", sameFunction},
        {"IsInf", isInfOperator},
        {"IsNaN", byFormula<[](const View& x) { return elementwise("NOT_EQUAL", {x, x}, ElementType::Bool); }>},
        {"Log", sameFunction},
        {"Neg", negOperator},
        {"Reciprocal", byFormula<[](const View& x) { return scalarLike(x, 1) / x; }>},
        {"Round", sameFunction},
        {"Sign", signOperator},
        {"Sin", sameFunction},
        {"Sinh", byFormula<[](const View& x) { return unary("TANH", x) * hyperbolicCosine(x); }>},
        {"Tan", byFormula<[](const View& x) { return unary("SIN", x) / unary("COS", x); }>},
    };
}

} // namespace opscope::tflite::lowering
