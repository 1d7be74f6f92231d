// Short sequences of small constants, in which exporters gather the sizes of a shape.
#pragma once

#include "ops/evaluate/evaluator.h"

namespace opscope {

using Sequences = std::unordered_map<ValueId, std::vector<Tensor>>;

/// The elements of the sequence that the node makes, if all are known.
std::optional<std::vector<Tensor>> sequenceMade(const Operation& operation, const Sequences& sequences);
/// The result of a node whose first input is a known sequence, if that result is a tensor.
Results readSequence(const Operation& operation, const Sequences& sequences);

} // namespace opscope
