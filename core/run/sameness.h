// Whether parts of two models are the same as written, so that nothing needs to be run to know that they agree.
#pragma once

#include "ir/model.h"

namespace opscope {

/// By type, shape and every bit.
bool isSame(const Tensor& first, const Tensor& second);

/// Whether the nodes give the same for the same inputs and captured values: they are the same version of one operator,
/// with the same attributes, subgraphs and function.
bool isSameOperation(const Model& firstModel, const Node& first, const Model& secondModel, const Node& second);

} // namespace opscope
