// Seeded random graphs around the patterns that rules look for and that random_graph.h seldom or never makes.
#pragma once

#include "ir/model.h"

namespace opscope::testing {

/// A graph of static sizes as a file would hold it. Every fourth is a pattern, and the others are of random_graph.h.
Model randomSource(unsigned seed);
/// Successive seeds go round the paragraphs of edge_patterns.txt, with other choices each time.
Model randomEdgePattern(unsigned seed);

} // namespace opscope::testing
