// What a graph says about the values that its inputs may take.
#pragma once

#include "run/test_values.h"

namespace opscope {

/// Of a working main graph.
std::vector<InputSpec> inputSpecs(const Graph& graph);
/// Sets InputSpec::isSetting.
void markSettings(const Graph& graph, std::vector<InputSpec>& specs);

} // namespace opscope
