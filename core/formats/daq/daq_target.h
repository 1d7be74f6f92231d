// What the daq targets make of a model: the outcome of the real lowering.
#pragma once

#include "formats/daq/lowering/lowering.h"

namespace opscope {

/// Lowers for the oldest API level at which the model converts as exactly, and with as little arithmetic, as at the
/// newest.
Lowering lowerForOldestApi(const Document& document, const ConvertOptions& options = {}, const Progress& progress = {});

/// The verdicts of a lowering that has been run, and those of the subgraphs, which it does not enter.
Judgement daqJudgement(const Document& document, int api, const Lowering& lowering);

} // namespace opscope
