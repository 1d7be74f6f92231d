// What becomes of the types that a file declares: inferred ones win, and declared ones fill their gaps.
#pragma once

#include "ops/ports.h"

namespace opscope {

/// Without the symbols that exporters write for "unknown", such as "?", which do not say that two sizes are equal.
/// What an earlier inference left in it goes too, as it would in a file.
ValueType plainType(ValueType declared);
/// What to write in a file for an inferred type. An expression gives way to the symbol that was declared before.
ValueType asDeclaration(ValueType inferred, const ValueType& before);

/// Completes the element type of `inferred` from `declared`, and with `trustsRank` its rank, but no size. If the two
/// contradict each other, returns false and leaves it alone.
bool mergeDeclaredKind(ValueType& inferred, const ValueType& declared, const Ports& ports, bool trustsRank);

} // namespace opscope
