// Arithmetic, comparisons, logic, casts and Where.

#include "ir/float16.h"
#include "ir/refusal.h"
#include "ops/evaluate/elements.h"
#include "ops/evaluate/evaluator.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

using Operands = std::span<const Elements>;

/// Integer arithmetic wraps, which only unsigned numbers may do.
uint64_t raw(int64_t number) {
    return static_cast<uint64_t>(number);
}

int64_t quotient(int64_t first, int64_t second) {
    if (second == 0)
        throw Refusal("division-by-zero", Text::tr("A constant integer is divided by zero."));
    return second == -1 ? static_cast<int64_t>(0 - raw(first)) : first / second;
}

int64_t truncatedRemainder(int64_t first, int64_t second) {
    return static_cast<int64_t>(raw(first) - raw(quotient(first, second)) * raw(second));
}

int64_t flooredRemainder(int64_t first, int64_t second) {
    const int64_t rest = truncatedRemainder(first, second);
    return rest != 0 && (rest < 0) != (second < 0) ? rest + second : rest;
}

/// The inputs, with the second placed at `axis` where opsets before 7 broadcast so. Empty for types that are not
/// computed.
std::vector<Tensor> operandsOf(const Evaluation& call) {
    std::vector<Tensor> operands;
    for (const std::optional<Tensor>& input : call.inputs) {
        if (!canCompute(input->type()))
            return {};
        operands.push_back(*input);
    }
    if (operands.size() == 2 && call.node.opset < 7 && call.node.attribute("axis")) {
        Dims dims = operands[1].dims();
        const int64_t trailing = call.rank() - checkedAxis(call.node.intOr("axis", 0), call.rank()) - std::ssize(dims);
        dims.insert(dims.end(), std::max<int64_t>(trailing, 0), 1);
        operands[1] = operands[1].reshaped(dims);
    }
    return operands;
}

Results applied(const Evaluation& call, ElementRule rule) {
    std::vector<Tensor> operands = operandsOf(call);
    if (operands.empty())
        return {};
    return {mapped(call.resultType(), call.resultDims(), std::move(operands), std::move(rule))};
}

using RealBinary = double (*)(double, double);
using WholeBinary = int64_t (*)(int64_t, int64_t);

/// Combines any number of inputs from the left. Without `whole`, integers are computed as doubles too.
Results combined(const Evaluation& call, RealBinary real, WholeBinary whole) {
    const ElementType type = call.resultType();
    if (whole && !isFloating(call[0].type())) {
        return applied(call, [=](Operands operands, int64_t index, char* data) {
            int64_t result = operands[0].integer(index);
            for (const Elements& next : operands.subspan(1))
                result = whole(result, next.integer(index));
            store(type, data, index, result);
        });
    }
    // ONNX Runtime sums half precision in float32, so a partial sum does not overflow.
    const ElementType partial = isFloating(type) && elementBits(type) < 32 ? ElementType::Float32 : type;
    return applied(call, [=](Operands operands, int64_t index, char* data) {
        double result = operands[0].number(index);
        for (const Elements& next : operands.subspan(1))
            result = roundedTo(partial, real(result, next.number(index)));
        store(type, data, index, result);
    });
}

template <typename Operator>
Results wrapping(const Evaluation& call) {
    return combined(
        call, [](double first, double second) { return Operator()(first, second); },
        [](int64_t first, int64_t second) { return static_cast<int64_t>(Operator()(raw(first), raw(second))); });
}

template <typename Operator>
Results comparing(const Evaluation& call) {
    return combined(
        call, [](double first, double second) -> double { return Operator()(first, second); },
        [](int64_t first, int64_t second) -> int64_t { return Operator()(first, second); });
}

template <typename Operator>
Results bitwise(const Evaluation& call) {
    const WholeBinary whole = [](int64_t first, int64_t second) -> int64_t { return Operator()(first, second); };
    return isFloating(call[0].type()) ? Results() : combined(call, nullptr, whole);
}

/// NaN wins, as in NumPy.
template <typename Precedes>
Results extreme(const Evaluation& call) {
    return combined(
        call,
        [](double first, double second) { return std::isnan(first) || Precedes()(first, second) ? first : second; },
        [](int64_t first, int64_t second) { return Precedes()(first, second) ? first : second; });
}

/// From this magnitude on, a float's conversion to that integer type differs between processors.
double wholeRange(ElementType type) {
    return type == ElementType::UInt64   ? 0x1p64
           : type == ElementType::Int64  ? 0x1p63
           : type == ElementType::UInt32 ? 0x1p32
                                         : 0x1p31;
}

Results divide(const Evaluation& call) {
    return combined(call, [](double first, double second) { return first / second; }, quotient);
}

Results modulo(const Evaluation& call) {
    const bool truncates = call.node.intOr("fmod", 0) != 0;
    if (!truncates && isFloating(call[0].type()))
        return {};
    // With `fmod`, ONNX Runtime rounds integers to doubles, and other runtimes do not.
    if (truncates && isInteger(call[0].type()) && (reaches(call[0], 0x1p53) || reaches(call[1], 0x1p53)))
        return {};
    return combined(
        call, [](double first, double second) { return std::fmod(first, second); },
        truncates ? truncatedRemainder : flooredRemainder);
}

Results power(const Evaluation& call) {
    if (!canCompute(call[0].type()) || !canCompute(call[1].type()))
        return {};
    // ONNX Runtime multiplies for these two, which rounds twice and is exact for large integers.
    const double only = call[1].count() == 1 && isSmallAndLoaded(call[1]) ? call[1].doubles()[0] : 0;
    if (only == 2 || only == 3) {
        const Evaluation product{{call.graph, call.node}, {static_cast<size_t>(only), call[0]}, call.resultTypes};
        return wrapping<std::multiplies<>>(product);
    }
    const RealBinary real = [](double base, double exponent) { return std::pow(base, exponent); };
    if (isInteger(call[0].type()) && isSmallAndLoaded(call[0]) && isSmallAndLoaded(call[1]) &&
        elementCount(call.resultDims()) <= smallTensorElements) {
        const Types wide = {ValueType::tensor(ElementType::Float64, call.resultDims())};
        if (reaches(combined({{call.graph, call.node}, call.inputs, wide}, real, nullptr).at(0).loaded(),
                    wholeRange(call[0].type())))
            return {};
    }
    return combined(call, real, nullptr);
}

/// Without `whole`, integers are computed as doubles too.
Results unary(const Evaluation& call, double (*real)(double), int64_t (*whole)(int64_t) = nullptr) {
    const ElementType type = call.resultType();
    const bool isWhole = whole && !isFloating(call[0].type());
    return applied(call, [=](Operands operands, int64_t index, char* data) {
        if (isWhole)
            store(type, data, index, whole(operands[0].integer(index)));
        else
            store(type, data, index, real(operands[0].number(index)));
    });
}

template <double (*Real)(double)>
Results real(const Evaluation& call) {
    return unary(call, Real);
}

double reciprocal(double number) {
    return 1 / number;
}

double sigmoid(double number) {
    return 1 / (1 + std::exp(-number));
}

double sign(double number) {
    return std::isnan(number) ? number : (number > 0) - (number < 0);
}

double isZero(double number) {
    return number == 0;
}

double isNotANumber(double number) {
    return std::isnan(number);
}

int64_t negated(int64_t number) {
    return static_cast<int64_t>(0 - raw(number));
}

Results negate(const Evaluation& call) {
    return unary(call, [](double number) { return -number; }, negated);
}

Results absolute(const Evaluation& call) {
    return unary(call, std::fabs, [](int64_t number) { return number < 0 ? negated(number) : number; });
}

Results relu(const Evaluation& call) {
    return unary(
        call, [](double number) { return number < 0 ? 0 : number; },
        [](int64_t number) { return std::max<int64_t>(number, 0); });
}

/// The bound that Clip has where none is given, which makes an infinity finite.
Tensor finiteLimit(ElementType type, double sign) {
    Bytes bytes(sizeof(double), '\0');
    store(ElementType::Float64, bytes.data(), 0, sign * largestNumber(type));
    return Tensor::fromBytes(ElementType::Float64, {}, std::move(bytes));
}

Results clip(const Evaluation& call) {
    Results result = {call[0]};
    for (const auto& [input, name] : {std::pair(1, "min"), std::pair(2, "max")}) {
        const auto* attribute = call.node.find<float>(name);
        const bool isGiven = call.has(input) || attribute;
        if (result.empty() || (!isGiven && !isFloating(call[0].type())))
            continue;
        const Tensor bound = !isGiven          ? finiteLimit(call[0].type(), input == 1 ? -1 : 1)
                             : call.has(input) ? call[input].reshaped({})
                                               : Tensor::splat(*attribute, {});
        const Evaluation step{{call.graph, call.node}, {result[0], bound}, call.resultTypes};
        result = input == 1 ? extreme<std::greater<>>(step) : extreme<std::less<>>(step);
    }
    return result;
}

Results where(const Evaluation& call) {
    const ElementType type = call.resultType();
    return applied(call, [type](Operands operands, int64_t index, char* data) {
        const Elements& chosen = operands[operands[0].integer(index) != 0 ? 1 : 2];
        if (isFloating(type))
            store(type, data, index, chosen.number(index));
        else
            store(type, data, index, chosen.integer(index));
    });
}

Results cast(const Evaluation& call) {
    const ElementType from = call[0].type();
    const ElementType to = call.resultType();
    if (from == to)
        return {call[0]};
    if (!canStore(to) || (!canStore(from) && !isFloating(from)))
        return {};
    const bool isWhole = !isFloating(from) && (from != ElementType::UInt64 || isInteger(to));
    // ONNX's tests round a float to an integer of under 8 bits, where its text truncates.
    if (!isWhole && (!canMove(to) || (isInteger(to) && reaches(call[0], wholeRange(to)))))
        return {};
    return {mapped(to, call[0].dims(), {call[0]}, [=](Operands operands, int64_t index, char* data) {
        if (isWhole)
            store(to, data, index, operands[0].integer(index));
        else
            store(to, data, index, operands[0].number(index));
    })};
}

} // namespace

Evaluators elementwiseEvaluators() {
    return {
        {"Abs", {absolute}},
        {"Acos", {real<std::acos>}},
        {"Acosh", {real<std::acosh>}},
        {"Add", {wrapping<std::plus<>>}},
        {"And", {bitwise<std::bit_and<>>}},
        {"Asin", {real<std::asin>}},
        {"Asinh", {real<std::asinh>}},
        {"Atan", {real<std::atan>}},
        {"Atanh", {real<std::atanh>}},
        {"BitwiseAnd", {bitwise<std::bit_and<>>}},
        {"BitwiseOr", {bitwise<std::bit_or<>>}},
        {"BitwiseXor", {bitwise<std::bit_xor<>>}},
        {"Cast", {cast}},
        {"CastLike", {cast}},
        {"Ceil", {real<std::ceil>}},
        {"Clip", {clip}},
        {"Cos", {real<std::cos>}},
        {"Cosh", {real<std::cosh>}},
        {"Div", {divide}},
        {"Equal", {comparing<std::equal_to<>>}},
        {"Erf", {real<std::erf>}},
        {"Exp", {real<std::exp>}},
        {"Floor", {real<std::floor>}},
        {"Greater", {comparing<std::greater<>>}},
        {"GreaterOrEqual", {comparing<std::greater_equal<>>}},
        {"IsNaN", {real<isNotANumber>}},
        {"Less", {comparing<std::less<>>}},
        {"LessOrEqual", {comparing<std::less_equal<>>}},
        {"Log", {real<std::log>}},
        {"Max", {extreme<std::greater<>>}},
        {"Min", {extreme<std::less<>>}},
        {"Mod", {modulo}},
        {"Mul", {wrapping<std::multiplies<>>}},
        {"Neg", {negate}},
        {"Not", {real<isZero>}},
        {"Or", {bitwise<std::bit_or<>>}},
        {"Pow", {power}},
        {"Reciprocal", {real<reciprocal>}},
        {"Relu", {relu}},
        {"Round", {real<std::nearbyint>}},
        {"Sigmoid", {real<sigmoid>}},
        {"Sign", {real<sign>}},
        {"Sin", {real<std::sin>}},
        {"Sinh", {real<std::sinh>}},
        {"Sqrt", {real<std::sqrt>}},
        {"Sub", {wrapping<std::minus<>>}},
        {"Sum", {wrapping<std::plus<>>}},
        {"Tan", {real<std::tan>}},
        {"Tanh", {real<std::tanh>}},
        {"Where", {where}},
        {"Xor", {bitwise<std::bit_xor<>>}},
    };
}

} // namespace opscope
