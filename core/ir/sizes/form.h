// How a SizeExpr is kept: as a polynomial with whole coefficients, whose variables are symbols and the operations that
// a polynomial cannot express. Only the files of this folder see it.
#pragma once

#include "ir/size_expr.h"

#include <compare>
#include <span>

namespace opscope::sizes {

/// Enough for the cost of a whole model; a single size is held to far less.
constexpr int maxComplexity = 20'000;

/// Bounds that hold for all sizes of the symbols. The ends of int64_t stand for no bound.
struct Interval {
    int64_t least = INT64_MIN;
    int64_t most = INT64_MAX;
};

enum class AtomKind { Symbol, Quotient, Min, Max, Broadcast };

struct Atom {
    AtomKind kind = AtomKind::Symbol;
    std::string name;
    std::vector<SizeExpr> operands; ///< A quotient's dividend and divisor; otherwise sorted, with a number last.
    Interval interval;
    int complexity = 1;
};

using AtomRef = std::shared_ptr<const Atom>;
using Factors = std::vector<AtomRef>; ///< Sorted.

struct Product {
    int64_t coefficient = 0;
    Factors factors;
};

using Products = std::vector<Product>;

struct Sum {
    Products products; ///< Sorted by their factors. None is 0 or without factors.
    Interval interval;
    int complexity = 0;
};

struct Access {
    static const Sum* sum(const SizeExpr& expression) { return expression.m_sum.get(); }
    static int64_t constant(const SizeExpr& expression) { return expression.m_constant; }
    static SizeExpr withConstant(SizeExpr expression, int64_t constant);
    /// Takes products that are as a Sum has them.
    static SizeExpr make(Products products, int64_t constant);
};

std::span<const Product> productsOf(const SizeExpr& expression);
/// Null unless the expression is one atom and a constant.
const Atom* shiftedAtom(const SizeExpr& expression);
Interval intervalOf(const SizeExpr& expression);

/// Sorts the products and adds up those that are alike; one without factors is a constant.
SizeExpr sumOf(Products products, int64_t constant = 0);
SizeExpr expressionOf(AtomRef atom);
/// Takes operands that are simplified as far as they go.
SizeExpr atomOf(AtomKind kind, std::vector<SizeExpr> operands, Interval interval);
/// Simplifies.
SizeExpr applied(AtomKind kind, const std::vector<SizeExpr>& operands);
/// With `number` wherever the atom stands.
SizeExpr withAtomAs(const SizeExpr& expression, const Atom& atom, const SizeExpr& number);
/// `min(a, b) + max(a, b)` is `a + b`: a tensor that is cut in two and joined again has its old size.
SizeExpr withoutOpposedExtremes(SizeExpr sum);

std::strong_ordering compare(const Atom& first, const Atom& second);
/// The higher degree first. Multiplying both by the same keeps their order, as long division needs.
std::strong_ordering compare(const Factors& first, const Factors& second);
std::strong_ordering compare(const SizeExpr& first, const SizeExpr& second);
inline bool atomPrecedes(const AtomRef& first, const AtomRef& second) {
    return std::is_lt(compare(*first, *second));
}

/// The divisor must not be 0, nor the result overflow.
inline int64_t flooredQuotient(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor != 0 && (dividend < 0) != (divisor < 0));
}

} // namespace opscope::sizes
