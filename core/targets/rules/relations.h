// Whether the values of a test's terms stand in its relation.
#pragma once

#include "targets/rules/constraint.h"

namespace opscope::rules {

/// From best to worst. Open and NoShape are both undecided, the latter for want of a rank.
enum class Truth : uint8_t { Holds, Open, NoShape, Fails };

inline Truth truthOf(bool holds) {
    return holds ? Truth::Holds : Truth::Fails;
}

/// What is undecided stays so.
Truth negation(Truth truth);

/// For a relation between values, with the test's `any` and `not` applied. `right` is empty if it takes no such term.
Truth relate(const Test& test, const Scalars& left, const Scalars& right);

} // namespace opscope::rules
