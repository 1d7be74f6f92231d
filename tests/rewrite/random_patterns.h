// Seeded random graphs around the patterns that rules look for and that random_graph.h seldom or never makes.
#pragma once

#include "graph/model.h"

namespace opscope::testing {

/// Successive seeds go round the patterns, with other sizes and settings each time.
Model randomPattern(unsigned seed);

} // namespace opscope::testing
