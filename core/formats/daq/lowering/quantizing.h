// Turning a float draft with rounding marks into a program that is uint8 from its inputs to its outputs.
#pragma once

#include "formats/daq/lowering/draft.h"
#include "ir/verdict.h"

namespace opscope::convert {

/// Each mark gives its grid to the layer before it. Returns the nodes whose layers rules Q1 to Q5 cannot hold, or
/// hold only approximately, with the reason; noId stands for the model as a whole.
std::vector<std::pair<NodeId, Verdict>> quantizeDraft(UnfinishedProgram& draft, int api);

} // namespace opscope::convert
