// Whole numbers that depend on a model's open sizes, such as `past + seq` or `(H + 1) // 2`.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opscope {

namespace sizes {
struct Access;
struct Sum;
} // namespace sizes

/// Sizes by the symbols that stand for them.
using SymbolSizes = std::map<std::string, int64_t, std::less<>>;

/// A number, an expression of symbols, or unknown. A symbol is never negative, but may be 0; an expression may be
/// negative. Expressions are kept simplified, are cheap to copy, and never change, so threads share them.
///
/// Whatever is computed from an unknown is unknown, and so is a result that overflows or grows too long.
class SizeExpr {
public:
    struct Summand;

    /// Unknown.
    SizeExpr() = default;
    SizeExpr(int64_t number) : m_constant(number), m_isUnknown(false) {}
    static SizeExpr symbol(std::string name);

    bool isUnknown() const { return m_isUnknown; }
    std::optional<int64_t> number() const { return m_isUnknown || m_sum ? std::nullopt : std::optional(m_constant); }
    /// Null unless it is one symbol and nothing else.
    const std::string* loneSymbol() const;
    /// Sorted, each once.
    std::vector<std::string> symbols() const;
    /// What it is the sum of, the highest degree first and the constant last. Empty for 0 and for an unknown.
    std::vector<Summand> summands() const;
    /// How many symbols and operations it has.
    int complexity() const;

    /// Nothing if a symbol has no size, a divisor is 0 or a step overflows.
    std::optional<int64_t> at(const SymbolSizes& given) const;
    /// With the symbols that have a size replaced, and the others left.
    SizeExpr with(const SymbolSizes& given) const;
    SizeExpr substituted(const std::function<SizeExpr(const std::string& symbol)>& replacement) const;
    /// What it is while no `min(x, number)` in it reaches its number.
    SizeExpr withoutCaps() const;

    /// For people: "2*past + (H + 1) // 2". A name that is no identifier is quoted, and an unknown is "?".
    std::string text() const;
    /// Python, with + - * // min() and max(), provided that the symbols are identifiers.
    std::string python() const;

    /// Whether they have the same form. Two unknowns have, though they need not be equal.
    bool operator==(const SizeExpr& other) const;

private:
    friend struct sizes::Access;

    std::shared_ptr<const sizes::Sum> m_sum; ///< All but the constant.
    int64_t m_constant = 0;
    bool m_isUnknown = true;
};

struct SizeExpr::Summand {
    int64_t coefficient = 0;
    std::vector<SizeExpr> factors; ///< Symbols, quotients, minima and maxima; a square has its factor twice.
};

SizeExpr operator+(const SizeExpr& first, const SizeExpr& second);
SizeExpr operator-(const SizeExpr& first, const SizeExpr& second);
SizeExpr operator*(const SizeExpr& first, const SizeExpr& second);
/// Python's `//`. A divisor that is an expression is taken not to be 0, so `a*b // b` is `a`.
SizeExpr floorDiv(const SizeExpr& dividend, const SizeExpr& divisor);
SizeExpr ceilDiv(const SizeExpr& dividend, const SizeExpr& divisor);
SizeExpr minOf(const SizeExpr& first, const SizeExpr& second);
SizeExpr maxOf(const SizeExpr& first, const SizeExpr& second);
/// What broadcasting makes of two sizes, given that they fit. It is not their maximum: 0 and 1 give 0.
SizeExpr broadcastOf(const SizeExpr& first, const SizeExpr& second);

/// True only if that holds for all sizes of the symbols; false also where it cannot be shown.
bool isAtLeast(const SizeExpr& first, const SizeExpr& second);

/// Letters, digits and underscores of ASCII, with no digit in front.
bool isIdentifier(std::string_view name);

} // namespace opscope
