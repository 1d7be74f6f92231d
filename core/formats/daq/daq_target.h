// The daq targets, whose verdicts are the outcome of the real lowering.
#pragma once

#include "targets/target.h"

namespace opscope {

/// `daq`, then one target for each API level.
std::vector<Target> daqTargets();

/// Lowers for a daq target. The default one takes the oldest API level at which the model converts as exactly, and
/// with as little arithmetic, as at the newest.
Lowering lowerForTarget(const Document& document, const Target& target, const ConvertOptions& options = {},
                        const Progress& progress = {});

/// The verdicts of a lowering that has been run, and those of the subgraphs, which it does not enter.
Judgement daqJudgement(const Document& document, int api, const Lowering& lowering);

} // namespace opscope
