// The three kinds of SupportWriter, and what they share.
#pragma once

#include "report/support_report.h"

namespace opscope::report {

std::unique_ptr<SupportWriter> makeSupportJson(const SupportOutput& output);
std::unique_ptr<SupportWriter> makeSupportCsv(const SupportOutput& output);
/// For each of reportFormats().
std::unique_ptr<SupportWriter> makeSupportBlocks(const SupportOutput& output);

/// The SHA-256 of the model's own file. Hashing a large one takes far longer than judging it, so that is done only
/// for the formats that people send on; otherwise, and for a model without a file, this is empty.
QString sha256For(const SupportOutput& output, const Document& document);

} // namespace opscope::report
