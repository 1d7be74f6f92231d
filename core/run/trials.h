// Choosing the sizes and the values on which two models are compared.
#pragma once

#include "run/runner.h"
#include "run/test_values.h"

namespace opscope {

struct TrialOptions {
    bool isHalfPrecision = false;
    /// For a model that rounds to steps, beside one that does not: the two part ways where the first one saturates.
    bool keepsToOrdinaryValues = false;
    /// Whether a run may take long, even on small inputs.
    bool isHeavy = false;
    /// Then the search ends at the first sizes and choice at which the source runs.
    bool wantsOneSetting = false;
};

/// Every kind of value at sizes at which the source runs, some at a second set of sizes, and some for each other
/// outcome of an integer that selects. If it runs at none, the trials are at the first guess. Throws RunTimeout.
std::vector<TrialInputs> planTrials(Runner& source, const std::vector<InputSpec>& inputs, const TrialOptions& options,
                                    const Progress& progress);

} // namespace opscope
