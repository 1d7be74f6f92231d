// The elements of a small tensor that is only partly known, such as the shape of a value with open sizes.
#pragma once

#include "ir/model.h"

#include <unordered_map>

namespace opscope {

struct Term {
    SizeExpr value;
    bool isSize = false; ///< Known not to be negative, even where `value` does not show it.
    int64_t divisor = 1; ///< A float is `value` over this, which is positive.

    std::optional<int64_t> number() const { return divisor == 1 ? value.number() : std::nullopt; }
    bool isNotNegative() const { return isSize || isAtLeast(value, 0); }
};

using Terms = std::vector<Term>;
using PartialValues = std::unordered_map<ValueId, Terms>;

/// A negative number gives an unknown size.
inline Dim dimOf(const Term& term) {
    return term.divisor == 1 ? Dim::of(term.value) : Dim();
}

} // namespace opscope
