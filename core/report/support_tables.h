// The tables of a support report on one model and one target.
#pragma once

#include "report/report.h"
#include "targets/assessment.h"

namespace opscope::report {

/// "99%", or a dash if `whole` is 0.
Phrase shareOf(int64_t part, int64_t whole);

// Each adds its heading, and nothing at all if it has nothing to say.

/// The operators that block, by what supporting them would gain.
void addGains(Report& report, const Document& document, const Assessment& assessment);
void addPartitions(Report& report, const Document& document, const Assessment& assessment);
/// Every operator with its count of each verdict, the worst first.
void addOperators(Report& report, const Document& document, const Assessment& assessment);

} // namespace opscope::report
