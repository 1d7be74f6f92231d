// What becomes of the types that a file declares: inferred ones win, and declared ones fill their gaps.
#pragma once

#include "ops/ports.h"

namespace opscope {

/// Without the symbols that exporters write for "unknown", such as "?", which do not say that two sizes are equal.
ValueType plainType(ValueType declared);

/// Completes the element type of `inferred` from `declared`, and with `trustsRank` its rank, but no size. If the two
/// contradict each other, returns false and leaves it alone.
bool mergeDeclaredKind(ValueType& inferred, const ValueType& declared, const Ports& ports, bool trustsRank);
/// Completes its shape too. The result is for people and for predicting runtimes, and no ground for a rewrite.
void mergeDeclaredSizes(ValueType& inferred, const ValueType& declared, const Ports& ports);

} // namespace opscope
