// Telling, without fixing a model, which of its refused nodes the rewrite rules would mend.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// Gives each such node a first remedy that says so, and a node that a rule declines a last one that says why. It runs
/// the rules on a sample with one refused node of each kind. Throws Cancelled.
void offerFixes(const Document& document, Assessment& assessment, const Progress& progress = {});

} // namespace opscope
