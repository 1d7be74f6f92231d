// A count of MACs or bytes, which may depend on open sizes and may be known only in part.
#pragma once

#include "ir/size_expr.h"

#include <QString>

namespace opscope {

/// The sum over some nodes or values. Its numbers are never negative, and saturate in a damaged model.
struct Amount {
    Amount(int64_t number = 0) : fixed(number), assumed(number) {}
    /// Of one node or value. `count` may be unknown.
    static Amount of(const SizeExpr& count, int64_t assumedSize);

    int64_t fixed;     ///< Of those whose count is a number.
    SizeExpr open = 0; ///< Of those whose count has symbols. Unknown only if the sum is too long to keep.
    /// Both, with each symbol taken as Document::assumedSize. Whatever shows it says so.
    int64_t assumed;
    int64_t unknowns = 0; ///< How many cost more than is counted here, by an amount that is not known.

    bool isOpen() const { return open.number() != 0; }
    /// Whether `fixed` is all there is.
    bool isNumber() const { return unknowns == 0 && !isOpen(); }
    bool isZero() const { return fixed == 0 && isNumber(); }
    /// Unknown if any part is.
    SizeExpr whole() const { return unknowns > 0 ? SizeExpr() : open + fixed; }

    Amount& operator+=(const Amount& other);
    bool operator==(const Amount&) const = default;
};

int64_t saturatedSum(int64_t first, int64_t second);
/// The value with each symbol taken as `size`.
std::optional<int64_t> valueWithAllAt(const SizeExpr& expression, int64_t size);

/// countText or bytesText.
using NumberWording = QString (*)(int64_t);

/// "1.3 M", "1.3 M × seq + 20 k", "at least 1.3 M" or "not known". Of a longer sum it gives the `maxSummands` largest
/// and "+ …".
QString amountText(const Amount& amount, NumberWording wording, size_t maxSummands = 3);

} // namespace opscope
