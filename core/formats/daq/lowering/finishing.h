// The last steps from a draft to a program that can be written.
#pragma once

#include "formats/daq/lowering/draft.h"
#include "ir/model.h"

namespace opscope::convert {

/// G5: an output that is an input, an initializer or a repeat becomes a copy.
void copySharedOutputs(UnfinishedProgram& draft);

/// Renumbers the operands without those that folding has replaced, which would otherwise be written too.
void dropUnusedOperands(UnfinishedProgram& draft);

/// Inputs and outputs take the graph's names, by position, and the rest are named after their nodes (G2, G3).
void nameOperands(UnfinishedProgram& draft, const Graph& graph);

/// An upper bound on the size of the file.
int64_t maxFileBytes(const UnfinishedProgram& draft);

} // namespace opscope::convert
