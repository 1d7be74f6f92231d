// What the daq targets make of a model: the outcome of the real lowering or, for a .daq file, the runtime's rules
// that it breaks.
#pragma once

#include "formats/daq/lowering/lowering.h"

namespace opscope {

/// Lowers for the oldest API level at which the model converts as exactly, and with as little arithmetic, as at the
/// newest.
Lowering lowerForOldestApi(const Document& document, const ConvertOptions& options = {}, const Progress& progress = {});

/// The verdicts of a lowering that has been run, and those of the subgraphs, which it does not enter.
Judgement daqJudgement(const Document& document, int api, const Lowering& lowering);

/// The document must be that of a .daq file. Throws Error if its file has changed since it was opened.
Judgement judgeDaqFile(const Document& document, int api);

} // namespace opscope
