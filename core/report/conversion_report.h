// The report on one conversion: its sizes, how to feed the file, what changed, and how well it was checked.
#pragma once

#include "report/report.h"
#include "targets/assessment.h"
#include "targets/exporter.h"

class QJsonObject;

namespace opscope::report {

/// A conversion of any outcome.
struct ConvertedModel {
    const Document& document;
    const Assessment& assessment;
    const ExportSummary& summary;
    const Verification& verification;
    QString outputPath;
    int64_t fileBytes = 0; ///< 0 if no file was written.
};

/// In one of resultFormats().
QByteArray writeConversionReport(const ConvertedModel& converted, const QString& format);

/// For each output, its error and that of its worst channel.
Table errorTable(const Verification& verification);
QJsonObject verificationJson(const Verification& verification);

} // namespace opscope::report
