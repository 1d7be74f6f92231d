// Arithmetic on shapes that are known only in part, so that Shape, Gather, Concat and Reshape keep what is known.
#pragma once

#include "ops/operation.h"

namespace opscope {

/// What is known of the elements of each output, given their types; empty if nothing is.
std::vector<Terms> evaluatePartly(const Operation& operation, const Types& types);

/// The constant of that type, if every term has its number.
std::optional<Tensor> tensorOf(const Terms& terms, const ValueType& type);

} // namespace opscope
