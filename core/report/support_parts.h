// What the files of the support report share: its three writers, and the tables for people.
#pragma once

#include "report/support_report.h"

namespace opscope::report {

void writeSupportJson(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt);
void writeSupportCsv(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt);
/// For each of reportFormats().
void writeSupportBlocks(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt);

/// The SHA-256 of the model's own file. Hashing a large one takes far longer than judging it, so that is done only
/// for the formats that people send on; otherwise, and for a model without a file, this is empty.
QString sha256For(const SupportOutput& output, const Document& document);

// Each adds its heading, and nothing at all if it has nothing to say.

/// The operators that block, by what supporting them would gain.
void addGains(Report& report, const Document& document, const Assessment& assessment);
void addPartitions(Report& report, const Document& document, const Assessment& assessment);
/// Every operator with its count of each verdict, the worst first.
void addOperators(Report& report, const Document& document, const Assessment& assessment);

} // namespace opscope::report
