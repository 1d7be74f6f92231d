// Telling whoever waits, on standard error, what a long command is doing.
#pragma once

#include "base/progress.h"

namespace opscope::cli {

/// Silent about a stage that takes less than a second. A terminal then gets one line that is rewritten, and a log a
/// note, and another each time that the wait has doubled.
Progress shownProgress();

} // namespace opscope::cli
