// Floor division. What divides evenly leaves the quotient, so that equal quotients come to have the same form.

#include "ir/sizes/form.h"

#include <algorithm>
#include <numeric>

namespace opscope {

using namespace sizes;

namespace {

SizeExpr dividedByNumber(const SizeExpr& dividend, int64_t divisor);

/// `(a + b // c) // d` is `(a*c + b) // (c*d)`. Unknown if there is no such inner quotient.
SizeExpr mergedQuotients(const SizeExpr& dividend, int64_t divisor) {
    for (const Product& product : productsOf(dividend)) {
        const AtomRef& inner = product.factors[0];
        if (product.coefficient != 1 || product.factors.size() != 1 || inner->kind != AtomKind::Quotient)
            continue;
        const SizeExpr& innerDivisor = inner->operands[1];
        if (const std::optional<int64_t> both = (innerDivisor * divisor).number())
            return dividedByNumber((dividend - expressionOf(inner)) * innerDivisor + inner->operands[0], *both);
    }
    return {};
}

/// `max(a, b) // d` is `max(a // d, b // d)`. Unknown for any other dividend.
SizeExpr dividedOperands(const SizeExpr& dividend, int64_t divisor) {
    const Atom* atom = shiftedAtom(dividend);
    if (!atom || (atom->kind != AtomKind::Min && atom->kind != AtomKind::Max))
        return {};
    std::vector<SizeExpr> operands = atom->operands;
    for (SizeExpr& operand : operands)
        operand = dividedByNumber(operand + Access::constant(dividend), divisor);
    return applied(atom->kind, operands);
}

/// The divisor is positive. What stays in the quotient has coefficients and a constant from 0 up to the divisor.
SizeExpr dividedByNumber(const SizeExpr& dividend, int64_t divisor) {
    if (divisor == 1 || dividend.isUnknown())
        return dividend;
    const auto remainder = [divisor](int64_t number) {
        return number % divisor + (number % divisor < 0 ? divisor : 0);
    };
    // Rounding up, as exporters write it, has the form that ceilDiv gives.
    const std::span<const Product> products = productsOf(dividend);
    const auto lead = std::ranges::find_if(products, [=](const Product& each) { return each.coefficient % divisor; });
    if (lead != products.end() && lead->coefficient < 0)
        return dividedByNumber(divisor - 1 - dividend, divisor) * -1;
    Products wholes;
    Products rests;
    int64_t common = divisor;
    for (const Product& product : products) {
        if (const int64_t times = flooredQuotient(product.coefficient, divisor); times != 0)
            wholes.push_back({times, product.factors});
        if (const int64_t left = remainder(product.coefficient); left != 0) {
            rests.push_back({left, product.factors});
            common = std::gcd(common, left);
        }
    }
    SizeExpr whole = Access::make(std::move(wholes), flooredQuotient(Access::constant(dividend), divisor));
    if (rests.empty())
        return whole;
    for (Product& product : rests)
        product.coefficient /= common;
    const SizeExpr rest = Access::make(std::move(rests), remainder(Access::constant(dividend)) / common);
    const int64_t reduced = divisor / common;
    for (const auto simplify : {mergedQuotients, dividedOperands}) {
        if (const SizeExpr simpler = simplify(rest, reduced); !simpler.isUnknown())
            return whole + simpler;
    }
    const auto [least, most] = intervalOf(rest);
    const Interval interval{least == INT64_MIN ? least : flooredQuotient(least, reduced),
                            most == INT64_MAX ? most : flooredQuotient(most, reduced)};
    return whole + (interval.least == interval.most ? SizeExpr(interval.least)
                                                    : atomOf(AtomKind::Quotient, {rest, reduced}, interval));
}

Factors factorsWithout(const Factors& factors, const Factors& taken) {
    Factors left;
    std::ranges::set_difference(factors, taken, std::back_inserter(left), atomPrecedes);
    return left;
}

/// Long division of polynomials. Unknown if anything is left over.
SizeExpr evenQuotient(SizeExpr dividend, const SizeExpr& divisor) {
    constexpr int maxSteps = 64;
    const Product& lead = productsOf(divisor)[0];
    SizeExpr quotient = 0;
    for (int step = 0; step < maxSteps && !productsOf(dividend).empty(); ++step) {
        const Product& next = productsOf(dividend)[0];
        if (next.coefficient % lead.coefficient != 0 ||
            !std::ranges::includes(next.factors, lead.factors, atomPrecedes))
            return {};
        const SizeExpr part =
            sumOf({{next.coefficient / lead.coefficient, factorsWithout(next.factors, lead.factors)}});
        quotient = quotient + part;
        dividend = dividend - part * divisor;
    }
    return dividend.number() == 0 ? quotient : SizeExpr();
}

/// Narrows `common` to what also divides each summand of the expression.
void keepCommonFactor(Product& common, const SizeExpr& expression) {
    for (const Product& product : productsOf(expression)) {
        common.coefficient = std::gcd(common.coefficient, product.coefficient);
        common.factors = factorsWithout(common.factors, factorsWithout(common.factors, product.factors));
    }
    if (const int64_t constant = Access::constant(expression); constant != 0)
        common = {std::gcd(common.coefficient, constant % common.coefficient)};
}

SizeExpr withoutFactor(const SizeExpr& expression, const Product& factor) {
    Products products;
    for (const Product& product : productsOf(expression))
        products.push_back({product.coefficient / factor.coefficient, factorsWithout(product.factors, factor.factors)});
    return sumOf(std::move(products), Access::constant(expression) / factor.coefficient);
}

SizeExpr dividedByExpression(const SizeExpr& dividend, const SizeExpr& divisor) {
    Product common = productsOf(divisor)[0];
    keepCommonFactor(common, divisor);
    const int64_t content = common.coefficient;
    if (const SizeExpr even = evenQuotient(dividend, withoutFactor(divisor, {content})); !even.isUnknown())
        return dividedByNumber(even, content);
    keepCommonFactor(common, dividend);
    const SizeExpr above = withoutFactor(dividend, common);
    const SizeExpr below = withoutFactor(divisor, common);
    if (below.number())
        return floorDiv(above, below);
    const bool isNatural = intervalOf(above).least >= 0 && intervalOf(below).least >= 0;
    return atomOf(AtomKind::Quotient, {above, below}, isNatural ? Interval{0, intervalOf(above).most} : Interval());
}

} // namespace

SizeExpr floorDiv(const SizeExpr& dividend, const SizeExpr& divisor) {
    const std::optional<int64_t> number = divisor.number();
    if (dividend.isUnknown() || divisor.isUnknown() || number == 0)
        return {};
    if (!number)
        return dividedByExpression(dividend, divisor);
    return *number > 0 ? dividedByNumber(dividend, *number) : floorDiv(dividend * -1, divisor * -1);
}

SizeExpr ceilDiv(const SizeExpr& dividend, const SizeExpr& divisor) {
    return isAtLeast(divisor, 0) && divisor.number() ? floorDiv(dividend + divisor - 1, divisor)
                                                     : floorDiv(dividend * -1, divisor) * -1;
}

} // namespace opscope
