// The edits that a fix is asked for beside its rules: another batch, and new names.
#pragma once

#include "jobs/fix.h"

namespace opscope {

/// Makes them to the plan's original, and fills in its changes, map, checks and reference. Returns the model that the
/// rules start from. A batch that cannot be opened is the plan's breakage. Throws Error or Cancelled.
std::shared_ptr<const Document> applyRequestedEdits(FixPlan& plan, const FixRequest& request, const Progress& progress);

} // namespace opscope
