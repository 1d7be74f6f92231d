#include "ops/term_arithmetic.h"

#include "ir/refusal.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace opscope {
namespace {

/// Up to here float32 has every whole number.
constexpr int64_t largestWholeFloat = 1 << 24;
constexpr int64_t largestTermDivisor = 1 << 16;

/// Such a float has been rounded. It is right where the fraction is whole, and elsewhere lies between the same two
/// whole numbers; what would magnify its error gives an unknown.
bool isRounded(const Term& term) {
    return !std::has_single_bit(static_cast<uint64_t>(term.divisor));
}

Term fractionOf(const SizeExpr& value, int64_t divisor, bool isSize) {
    if (divisor == 1)
        return {value, isSize};
    if (value.isUnknown() || divisor > largestTermDivisor)
        return {.isSize = isSize};
    int64_t common = divisor;
    for (const SizeExpr::Summand& summand : value.summands())
        common = std::gcd(common, summand.coefficient % divisor);
    return {floorDiv(value, common), isSize, divisor / common};
}

/// How far the float32 of a constant fraction is off, relative to it. Half of float32's finest step is 2^-25, so a
/// product that should be whole is whole for an error up to that.
double errorOf(const Term& constant) {
    const double exact = static_cast<double>(*constant.value.number()) / static_cast<double>(constant.divisor);
    return (static_cast<float>(exact) - exact) / exact;
}

constexpr double harmlessError = 0x1.0001p-25;

/// Applies an operation that a common divisor passes through.
template <typename Combine>
Term overCommonDivisor(const Term& first, const Term& second, bool isSize, Combine combine) {
    if ((isRounded(first) && second.divisor != 1) || (isRounded(second) && first.divisor != 1))
        return {.isSize = isSize};
    return fractionOf(combine(first.value * second.divisor, second.value * first.divisor),
                      first.divisor * second.divisor, isSize);
}

bool areSizes(const Term& first, const Term& second) {
    return first.isNotNegative() && second.isNotNegative();
}

Term termSum(const Term& first, const Term& second) {
    return overCommonDivisor(first, second, areSizes(first, second), std::plus());
}

Term termDifference(const Term& first, const Term& second) {
    return overCommonDivisor(first, second, second.number() == 0 && first.isSize, std::minus());
}

Term termProduct(const Term& first, const Term& second) {
    const auto spoils = [](const Term& factor, const Term& other) {
        return isRounded(factor) &&
               (other.divisor != 1 || !factor.value.number() || std::abs(errorOf(factor)) > harmlessError);
    };
    if (spoils(first, second) || spoils(second, first))
        return {.isSize = areSizes(first, second)};
    return fractionOf(first.value * second.value, first.divisor * second.divisor, areSizes(first, second));
}

Term termMinimum(const Term& first, const Term& second) {
    return overCommonDivisor(first, second, areSizes(first, second), minOf);
}

Term termMaximum(const Term& first, const Term& second) {
    if (first.isSize && second.number() == 0)
        return first;
    return overCommonDivisor(first, second, first.isNotNegative() || second.isNotNegative(), maxOf);
}

Term realQuotient(const Term& first, const Term& second) {
    const int64_t number = second.value.number().value_or(0);
    if (number <= 0 || number > largestWholeFloat || isRounded(second) || (isRounded(first) && second.divisor != 1))
        return {};
    return fractionOf(first.value * second.divisor, first.divisor * number, first.isNotNegative());
}

/// Rounds towards zero. The divisor must not be negative.
SizeExpr truncatedQuotient(const Term& dividend, const SizeExpr& divisor) {
    if (divisor.number() == 1 || dividend.isNotNegative())
        return floorDiv(dividend.value, divisor);
    return floorDiv(maxOf(dividend.value, 0), divisor) - floorDiv(maxOf(0 - dividend.value, 0), divisor);
}

Term wholeQuotient(const Term& first, const Term& second) {
    if (second.number() == 0 && first.number())
        throw Refusal("division-by-zero", Text::tr("A constant integer is divided by zero."));
    if (second.number() == 1)
        return first;
    if (second.isNotNegative())
        return {truncatedQuotient(first, second.value), first.isNotNegative()};
    return second.number() ? Term{0 - truncatedQuotient(first, 0 - second.value)} : Term();
}

Term termRemainder(const Term& first, const Term& second, bool truncates) {
    if (first.divisor != 1 || second.divisor != 1)
        return {};
    // In this form it cancels where a size is padded to an even one.
    if (second.number() == 2 && first.isNotNegative())
        return {ceilDiv(first.value, 2) * 2 - first.value, true};
    const SizeExpr times = truncates ? wholeQuotient(first, second).value : floorDiv(first.value, second.value);
    return {first.value - times * second.value, truncates ? first.isNotNegative() : second.isNotNegative()};
}

bool isBelowZero(const Term& term) {
    return term.value.number().value_or(0) < 0;
}

Term termIsLess(const Term& first, const Term& second) {
    if (first.isSize && second.value.number().value_or(1) <= 0)
        return {0};
    if (isBelowZero(first) && second.isSize)
        return {1};
    return {oneIfPositive(termDifference(second, first).value), true};
}

Term termIsEqual(const Term& first, const Term& second) {
    if ((first.isSize && isBelowZero(second)) || (second.isSize && isBelowZero(first)))
        return {0};
    return {1 - termIsLess(first, second).value - termIsLess(second, first).value, true};
}

Term termNegation(const Term& truth) {
    return {1 - truth.value, true};
}

Term chosenTerm(const Term& condition, const Term& first, const Term& second) {
    if (condition.number())
        return condition.number() != 0 ? first : second;
    if (first.divisor != 1 || second.divisor != 1)
        return {};
    return {second.value + condition.value * (first.value - second.value), areSizes(first, second)};
}

Term castTerm(const Term& term, ElementType to) {
    if (to == ElementType::Bool)
        return termNegation(termIsEqual(term, {0}));
    if (!isFloating(to))
        return {truncatedQuotient(term, term.divisor), term.isSize};
    return term;
}

using TermRule = Term (*)(const NodeView& view, std::span<const Term> operands, ElementType result);

template <Term (*Combine)(const Term&, const Term&)>
Term fromTheLeft(const NodeView& /*view*/, std::span<const Term> operands, ElementType /*result*/) {
    return std::accumulate(operands.begin() + 1, operands.end(), operands[0], Combine);
}

const std::unordered_map<std::string_view, TermRule>& termRules() {
    using Operands = std::span<const Term>;
    constexpr TermRule cast = [](const NodeView&, Operands in, ElementType to) { return castTerm(in[0], to); };
    static const std::unordered_map<std::string_view, TermRule> rules = {
        {"Abs",
         [](const NodeView&, Operands in, ElementType) {
             return in[0].isSize ? in[0] : Term{maxOf(in[0].value, 0 - in[0].value), true, in[0].divisor};
         }},
        {"Add", fromTheLeft<termSum>},
        {"And", fromTheLeft<termMinimum>},
        {"Cast", cast},
        {"CastLike", cast},
        {"Ceil", [](const NodeView&, Operands in,
                    ElementType) { return Term{ceilDiv(in[0].value, in[0].divisor), in[0].isSize}; }},
        {"Clip",
         [](const NodeView& view, Operands in, ElementType) {
             const Term raised = view.has(1) ? termMaximum(in[0], in[1]) : in[0];
             return view.node.opset < 11 ? Term() : view.has(2) ? termMinimum(raised, in[2]) : raised;
         }},
        {"Div",
         [](const NodeView&, Operands in, ElementType result) {
             return isFloating(result) ? realQuotient(in[0], in[1]) : wholeQuotient(in[0], in[1]);
         }},
        {"Equal", fromTheLeft<termIsEqual>},
        {"Floor", [](const NodeView&, Operands in,
                     ElementType) { return Term{floorDiv(in[0].value, in[0].divisor), in[0].isSize}; }},
        {"Greater", [](const NodeView&, Operands in, ElementType) { return termIsLess(in[1], in[0]); }},
        {"GreaterOrEqual",
         [](const NodeView&, Operands in, ElementType) { return termNegation(termIsLess(in[0], in[1])); }},
        {"Less", fromTheLeft<termIsLess>},
        {"LessOrEqual",
         [](const NodeView&, Operands in, ElementType) { return termNegation(termIsLess(in[1], in[0])); }},
        {"Max", fromTheLeft<termMaximum>},
        {"Min", fromTheLeft<termMinimum>},
        {"Mod", [](const NodeView& view, Operands in,
                   ElementType) { return termRemainder(in[0], in[1], view.node.intOr("fmod", 0) != 0); }},
        {"Mul", fromTheLeft<termProduct>},
        {"Neg", [](const NodeView&, Operands in, ElementType) { return termDifference({0}, in[0]); }},
        {"Not", [](const NodeView&, Operands in, ElementType) { return termNegation(in[0]); }},
        {"Or", fromTheLeft<termMaximum>},
        {"Pow",
         [](const NodeView&, Operands in, ElementType) {
             return in[1].number() == 2 ? termProduct(in[0], in[0]) : in[1].number() == 1 ? in[0] : Term();
         }},
        {"Relu", [](const NodeView&, Operands in, ElementType) { return termMaximum(in[0], {0}); }},
        {"Round", [](const NodeView&, Operands in, ElementType) { return in[0].divisor == 1 ? in[0] : Term(); }},
        {"Sub", fromTheLeft<termDifference>},
        {"Sum", fromTheLeft<termSum>},
        {"Where", [](const NodeView&, Operands in, ElementType) { return chosenTerm(in[0], in[1], in[2]); }},
    };
    return rules;
}

} // namespace

std::optional<Terms> numericTerms(const Operation& operation, size_t input) {
    const ValueType& type = operation.type(input);
    if (type.element != ElementType::Float32 && type.element != ElementType::Float64)
        return type.element == ElementType::UInt64 ? std::nullopt : operation.terms(input);
    if (const auto partial = operation.partials.find(operation.node.inputs[input]); partial != operation.partials.end())
        return partial->second;
    const std::optional<Dims> dims = type.dims();
    if (!dims || elementCount(*dims) > smallTensorElements)
        return std::nullopt;
    Terms terms(elementCount(*dims));
    if (const Tensor* constant = operation.known(input))
        std::ranges::transform(constant->doubles(), terms.begin(), termOfFloat);
    for (Term& term : terms) {
        if (type.element == ElementType::Float64 && isRounded(term))
            term = {};
    }
    return terms;
}

Term termOfFloat(double number) {
    constexpr int64_t largestDividend = 32;
    constexpr int64_t largestDivisor = 4096;
    if (!(std::abs(number) <= largestWholeFloat))
        return {};
    if (const double scaled = number * largestDivisor; scaled == std::floor(scaled))
        return fractionOf(static_cast<int64_t>(scaled), largestDivisor, number >= 0);
    for (int64_t dividend = 1; dividend <= largestDividend; ++dividend) {
        const double divisor = std::round(static_cast<double>(dividend) / number);
        if (divisor >= 1 && divisor <= largestDivisor && static_cast<float>(dividend / divisor) == number)
            return {dividend, true, static_cast<int64_t>(divisor)};
    }
    return {};
}

bool computesTerms(const Node& node) {
    // With `axis`, the first opsets broadcast in a way of their own.
    return termRules().contains(node.op) && !node.attribute("axis");
}

Term computedTerm(const NodeView& view, std::span<const Term> operands, ElementType result) {
    Term term = termRules().at(view.node.op)(view, operands, result);
    const std::optional<int64_t> number = term.value.number();
    if (number && result == ElementType::Int32)
        return {static_cast<int32_t>(*number)};
    return number && isFloating(result) && std::clamp(*number, -largestWholeFloat, largestWholeFloat) != *number
               ? Term()
               : term;
}

Term combinedTerm(std::string_view op, const Term& first, const Term& second) {
    const auto combine = op == "Add" ? termSum : op == "Mul" ? termProduct : op == "Min" ? termMinimum : termMaximum;
    return combine(first, second);
}

SizeExpr scaledSize(const SizeExpr& size, const Term& scale) {
    // A scale that is a little too large does no harm to rounding down.
    if (!scale.value.number() || (isRounded(scale) && errorOf(scale) < -harmlessError))
        return {};
    return floorDiv(size * scale.value, scale.divisor);
}

SizeExpr oneIfPositive(const SizeExpr& number) {
    return minOf(maxOf(number, 0), 1);
}

} // namespace opscope
