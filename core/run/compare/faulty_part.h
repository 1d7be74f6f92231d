// The nodes behind one pair of values as two small models, and trying the branch of an If that no sample took.
#pragma once

#include "run/compare/probe.h"

namespace opscope::compare {

/// Both are fed A's values of the sample in the stores, under A's names. Nothing for an input or a constant.
std::optional<Both<FaultyPart>> faultyPartOf(const Sides& sides, const Stores& stores, const Pairing& pairing,
                                             const Probe& probe, const ValuePair& pair);

/// Runs two If nodes on the values in the stores, once down each branch. A branch that runs in neither says nothing.
bool branchesDiffer(const Sides& sides, const Stores& stores, Both<NodeId> nodes, const Progress& progress,
                    WorkerLimits limits);

} // namespace opscope::compare
