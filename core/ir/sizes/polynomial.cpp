// Sums and products, and the order that makes their form unique.

#include "ir/sizes/form.h"

#include <algorithm>

namespace opscope::sizes {
namespace {

int64_t boundSum(int64_t first, int64_t second, int64_t none) {
    int64_t sum = 0;
    return first == none || second == none || __builtin_add_overflow(first, second, &sum) ? none : sum;
}

Interval intervalSum(Interval first, Interval second) {
    return {boundSum(first.least, second.least, INT64_MIN), boundSum(first.most, second.most, INT64_MAX)};
}

Interval intervalProduct(Interval first, Interval second) {
    const auto isEnd = [](int64_t bound) { return bound == INT64_MIN || bound == INT64_MAX; };
    Interval result{INT64_MAX, INT64_MIN};
    for (const int64_t left : {first.least, first.most}) {
        for (const int64_t right : {second.least, second.most}) {
            int64_t corner = 0;
            if (left != 0 && right != 0 &&
                (isEnd(left) || isEnd(right) || __builtin_mul_overflow(left, right, &corner)))
                corner = (left < 0) == (right < 0) ? INT64_MAX : INT64_MIN;
            result = {std::min(result.least, corner), std::max(result.most, corner)};
        }
    }
    return result;
}

/// With the constant as one more.
Products allProducts(const SizeExpr& expression) {
    const std::span<const Product> products = productsOf(expression);
    Products all(products.begin(), products.end());
    if (Access::constant(expression) != 0)
        all.push_back({Access::constant(expression)});
    return all;
}

SizeExpr scaledBy(const SizeExpr& expression, int64_t factor) {
    if (factor == 0 || factor == 1)
        return factor == 0 ? SizeExpr(0) : expression;
    int64_t constant = 0;
    if (__builtin_mul_overflow(Access::constant(expression), factor, &constant))
        return {};
    Products products(productsOf(expression).begin(), productsOf(expression).end());
    for (Product& product : products) {
        if (__builtin_mul_overflow(product.coefficient, factor, &product.coefficient))
            return {};
    }
    return Access::make(std::move(products), constant);
}

} // namespace

SizeExpr Access::withConstant(SizeExpr expression, int64_t constant) {
    expression.m_constant = constant;
    return expression;
}

SizeExpr Access::make(Products products, int64_t constant) {
    SizeExpr result(constant);
    if (products.empty())
        return result;
    Sum sum{std::move(products), {0, 0}};
    for (const Product& product : sum.products) {
        Interval interval{product.coefficient, product.coefficient};
        for (const AtomRef& factor : product.factors) {
            interval = intervalProduct(interval, factor->interval);
            sum.complexity += factor->complexity;
            if (sum.complexity > maxComplexity)
                return {};
        }
        // So that every coefficient can be negated.
        if (product.coefficient == INT64_MIN)
            return {};
        sum.interval = intervalSum(sum.interval, interval);
    }
    result.m_sum = std::make_shared<const Sum>(std::move(sum));
    return result;
}

std::span<const Product> productsOf(const SizeExpr& expression) {
    const Sum* sum = Access::sum(expression);
    return sum ? std::span(sum->products) : std::span<const Product>();
}

const Atom* shiftedAtom(const SizeExpr& expression) {
    const std::span<const Product> products = productsOf(expression);
    return products.size() == 1 && products[0].coefficient == 1 && products[0].factors.size() == 1
               ? products[0].factors[0].get()
               : nullptr;
}

Interval intervalOf(const SizeExpr& expression) {
    if (expression.isUnknown())
        return {};
    const Interval constant{Access::constant(expression), Access::constant(expression)};
    return Access::sum(expression) ? intervalSum(Access::sum(expression)->interval, constant) : constant;
}

SizeExpr sumOf(Products products, int64_t constant) {
    std::ranges::sort(products, [](const Product& first, const Product& second) {
        return std::is_lt(compare(first.factors, second.factors));
    });
    Products merged;
    merged.reserve(products.size());
    for (Product& product : products) {
        int64_t* total = product.factors.empty() ? &constant : nullptr;
        if (!total && !merged.empty() && std::is_eq(compare(merged.back().factors, product.factors)))
            total = &merged.back().coefficient;
        if (!total)
            merged.push_back(std::move(product));
        else if (__builtin_add_overflow(*total, product.coefficient, total))
            return {};
    }
    std::erase_if(merged, [](const Product& product) { return product.coefficient == 0; });
    return Access::make(std::move(merged), constant);
}

SizeExpr expressionOf(AtomRef atom) {
    Products products(1);
    products[0].coefficient = 1;
    products[0].factors.push_back(std::move(atom));
    return Access::make(std::move(products), 0);
}

SizeExpr atomOf(AtomKind kind, std::vector<SizeExpr> operands, Interval interval) {
    if (std::ranges::any_of(operands, &SizeExpr::isUnknown))
        return {};
    Atom atom{.kind = kind, .operands = std::move(operands), .interval = interval};
    for (const SizeExpr& operand : atom.operands)
        atom.complexity += operand.complexity();
    return expressionOf(std::make_shared<const Atom>(std::move(atom)));
}

std::strong_ordering compare(const Atom& first, const Atom& second) {
    if (&first == &second)
        return std::strong_ordering::equal;
    if (first.kind != second.kind)
        return first.kind <=> second.kind;
    if (first.kind == AtomKind::Symbol)
        return first.name <=> second.name;
    return std::lexicographical_compare_three_way(
        first.operands.begin(), first.operands.end(), second.operands.begin(), second.operands.end(),
        [](const SizeExpr& left, const SizeExpr& right) { return compare(left, right); });
}

std::strong_ordering compare(const Factors& first, const Factors& second) {
    if (first.size() != second.size())
        return second.size() <=> first.size();
    return std::lexicographical_compare_three_way(
        first.begin(), first.end(), second.begin(), second.end(),
        [](const AtomRef& left, const AtomRef& right) { return compare(*left, *right); });
}

std::strong_ordering compare(const SizeExpr& first, const SizeExpr& second) {
    const std::span<const Product> left = productsOf(first);
    const std::span<const Product> right = productsOf(second);
    if (left.empty() != right.empty())
        return left.empty() <=> right.empty();
    if (left.data() != right.data()) {
        const std::strong_ordering order = std::lexicographical_compare_three_way(
            left.begin(), left.end(), right.begin(), right.end(), [](const Product& one, const Product& other) {
                const std::strong_ordering byFactors = compare(one.factors, other.factors);
                return std::is_eq(byFactors) ? one.coefficient <=> other.coefficient : byFactors;
            });
        if (std::is_neq(order))
            return order;
    }
    return Access::constant(first) <=> Access::constant(second);
}

} // namespace opscope::sizes

namespace opscope {

using namespace sizes;

SizeExpr SizeExpr::symbol(std::string name) {
    return expressionOf(std::make_shared<const Atom>(Atom{.name = std::move(name), .interval = {0, INT64_MAX}}));
}

const std::string* SizeExpr::loneSymbol() const {
    const Atom* atom = m_constant == 0 ? shiftedAtom(*this) : nullptr;
    return atom && atom->kind == AtomKind::Symbol ? &atom->name : nullptr;
}

int SizeExpr::complexity() const {
    return m_sum ? m_sum->complexity : 0;
}

std::vector<SizeExpr::Summand> SizeExpr::summands() const {
    std::vector<Summand> all;
    for (const Product& product : allProducts(*this)) {
        Summand& summand = all.emplace_back(Summand{product.coefficient});
        for (const AtomRef& factor : product.factors)
            summand.factors.push_back(expressionOf(factor));
    }
    return all;
}

bool SizeExpr::operator==(const SizeExpr& other) const {
    return m_isUnknown == other.m_isUnknown && m_constant == other.m_constant &&
           (m_sum == other.m_sum || (complexity() == other.complexity() && std::is_eq(compare(*this, other))));
}

SizeExpr operator+(const SizeExpr& first, const SizeExpr& second) {
    int64_t constant = 0;
    if (first.isUnknown() || second.isUnknown() ||
        __builtin_add_overflow(Access::constant(first), Access::constant(second), &constant))
        return {};
    if (first.number() || second.number())
        return Access::withConstant(first.number() ? second : first, constant);
    Products products;
    products.reserve(productsOf(first).size() + productsOf(second).size());
    for (const SizeExpr* part : {&first, &second})
        products.insert(products.end(), productsOf(*part).begin(), productsOf(*part).end());
    return withoutOpposedExtremes(sumOf(std::move(products), constant));
}

SizeExpr operator-(const SizeExpr& first, const SizeExpr& second) {
    return first + second * -1;
}

SizeExpr operator*(const SizeExpr& first, const SizeExpr& second) {
    if (first.isUnknown() || second.isUnknown())
        return {};
    if (first.number() || second.number())
        return first.number() ? scaledBy(second, *first.number()) : scaledBy(first, *second.number());
    if (std::ssize(productsOf(first)) * std::ssize(productsOf(second)) > maxComplexity)
        return {};
    const Products others = allProducts(second);
    Products products;
    for (const Product& left : allProducts(first)) {
        for (const Product& right : others) {
            Product& product = products.emplace_back();
            if (__builtin_mul_overflow(left.coefficient, right.coefficient, &product.coefficient))
                return {};
            product.factors.resize(left.factors.size() + right.factors.size());
            std::ranges::merge(left.factors, right.factors, product.factors.begin(), atomPrecedes);
        }
    }
    return sumOf(std::move(products));
}

} // namespace opscope
