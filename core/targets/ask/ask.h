// The verdict of an installed runtime itself, in place of a profile's prediction.
#pragma once

#include "targets/ask/installations.h"
#include "targets/assessment.h"

namespace opscope {

/// `predicted` is the profile's assessment of the same document. The result is contrasted with it, and borrows its
/// remedies, but none of its verdicts. Throws Error if the runtime crashes, hangs or does not work here, or Cancelled.
Assessment askRuntime(const Document& document, Assessment predicted, const Installation& installation,
                      const Progress& progress = {}, WorkerLimits limits = {}, const ExportOptions& options = {});

} // namespace opscope
