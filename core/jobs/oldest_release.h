// The oldest release of a runtime that runs a model.
#pragma once

#include "targets/assessment.h"
#include "targets/profile/releases.h"

namespace opscope {

/// Nothing unless the assessment is by a measured built-in profile with several numbered releases. It bisects, and so
/// takes a release to run what an earlier one ran.
std::optional<OldestRelease> findOldestRelease(const Document& document, const Assessment& assessment,
                                               const Progress& progress = {});

} // namespace opscope
