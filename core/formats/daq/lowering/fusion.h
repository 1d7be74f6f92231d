// Merging layers of a draft into their neighbours. Operators emit the plain steps, and this makes the result lean.
#pragma once

#include "formats/daq/lowering/draft.h"
#include "formats/daq/lowering/hazards.h"

namespace opscope::convert {

/// Zero padding goes into the convolution that reads it. A factor or a term per channel goes into the weights and bias
/// before it, and a clamp into a fuse code, unless the raw result has another reader. Dead layers are dropped.
/// `hazards` go by node: arithmetic stays as it is if its rounding shows, or if its factor is extreme.
void fuseLayers(UnfinishedProgram& draft, const std::vector<Hazards>& hazards);

} // namespace opscope::convert
