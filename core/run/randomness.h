// Making two runs of models that draw random numbers comparable.
#pragma once

#include "ir/model.h"

namespace opscope {

bool drawsRandomNumbers(const Model& model);

/// Gives each random node that lacks one the same seed. ONNX Runtime would derive it from the time and from the node's
/// place in the graph, which a rewrite changes.
Model withSeeds(Model model);

} // namespace opscope
