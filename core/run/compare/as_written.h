// Comparing two models that cannot both be run on the same inputs.
#pragma once

#include "run/compare/samples.h"

namespace opscope::compare {

/// What is known of the attempt to run them.
struct FailedRun {
    SideFailure failure;
    bool loads = false; ///< The one that failed.
};

/// From structure, names and weights; and where that settles nothing, by running the changed nodes alone. `run` is
/// absent if the inputs do not fit.
ModelComparison compareAsWritten(const Sides& sides, const PortPairs& inputs, const std::optional<FailedRun>& run,
                                 const CompareOptions& options, const Progress& progress);

/// The first nodes that differ as written, if any do.
std::optional<Both<NodeRef>> firstChangeOf(const std::vector<ModelChange>& changes, const Sides& sides);

} // namespace opscope::compare
