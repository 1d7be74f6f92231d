// The inputs that tell a decoder how much its cache holds. Its kernels trust them, and read past the cache if they lie.
#pragma once

#include "run/test_values.h"

namespace opscope {

/// Has such inputs of a working graph say that the past is full and that no token is padding.
void tieToCaches(const Graph& graph, std::vector<InputSpec>& inputs);

} // namespace opscope
