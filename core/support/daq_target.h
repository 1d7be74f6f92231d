// The daq targets, whose verdicts are the outcome of the real lowering.
#pragma once

#include "support/target.h"

namespace opscope {

/// `daq`, then one target for each API level.
std::vector<Target> daqTargets();

/// The verdicts of a lowering that has been run, and those of the subgraphs, which it does not enter.
Judgement daqJudgement(const Document& document, int api, const Lowering& lowering);

} // namespace opscope
