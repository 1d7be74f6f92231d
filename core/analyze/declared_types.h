// What becomes of the types that a file declares: inferred ones win, and declared ones fill their gaps.
#pragma once

#include "analyze/ports.h"

namespace opscope {

/// Without the symbols that exporters write for "unknown", such as "?", which do not say that two sizes are equal.
ValueType plainType(ValueType declared);

/// Completes `inferred` from `declared`. If the two contradict each other, returns false and leaves it alone.
bool mergeDeclared(ValueType& inferred, const ValueType& declared, const Ports& ports);

} // namespace opscope
