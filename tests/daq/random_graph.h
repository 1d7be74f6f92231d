// Seeded random graphs of the operators that convert: odd and unequal sizes, batches, shared values, chains of views,
// and opsets from 8 to 21.
#pragma once

#include "ops/document.h"

namespace opscope::testing {

/// The same seed gives the same model. Its values stay moderate, so that two runtimes agree on them.
Model randomModel(unsigned seed);
/// Several reshapes and transposes of one tensor, whose readers take turns, so that each disturbs the others.
Model randomBranches(unsigned seed);

/// Makes every size of the model's inputs a symbol. Returns the options that give the sizes back.
ModelOptions openSizes(Model& model);

/// The operators in order, with their attributes and the shapes of their results.
QString describe(const Model& model);

} // namespace opscope::testing
