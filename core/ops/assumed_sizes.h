// To keep expressions short, the shape rules pass over sizes that models are not run at: tensors without elements, and
// axes too long for a float to count. A rewrite must hold there too, so for it those sizes are taken back.
#pragma once

#include "ops/operation.h"

namespace opscope {

enum class Rigor { ForReading, ForRewriting };

/// Makes each size of a node's results unknown that may be another on some run. Says whether there was one.
bool forgetAssumedSizes(const Operation& operation, Types& types);
/// Likewise for the elements of a result.
bool forgetAssumedTerms(ElementType element, Terms& terms);

} // namespace opscope
