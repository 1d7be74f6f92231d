// Seeded random graphs of the operators that convert: odd and unequal sizes, batches, shared values, chains of views.
#pragma once

#include "analyze/document.h"

namespace opscope::testing {

/// The same seed gives the same model. Its values stay moderate, so that two runtimes agree on them.
Model randomModel(unsigned seed);
/// Several reshapes and transposes of one tensor, whose readers take turns, so that each disturbs the others.
Model randomBranches(unsigned seed);

/// The operators in order, with their attributes and the shapes of their results.
QString describe(const Model& model);

} // namespace opscope::testing
