// The report on one conversion to daq: its sizes, how to feed the file, what changed, and how well it was checked.
#pragma once

#include "report/report.h"
#include "run/verification.h"
#include "targets/assessment.h"

#include <QByteArray>

class QJsonObject;

namespace opscope::report {

/// A conversion of any outcome.
struct ConvertedModel {
    const Document& document;
    const Assessment& assessment;
    const Lowering& lowering;
    const Verification& verification;
    QString outputPath;
    int64_t fileBytes = 0; ///< 0 if no file was written.
};

/// Those of reportFormats(), then "json".
QStringList conversionFormats();
QByteArray writeConversionReport(const ConvertedModel& converted, const QString& format);

/// What an app needs to know before it loads the file.
QStringList loadingWarnings(const Lowering& lowering);
/// For each output, its error and that of its worst channel.
Table errorTable(const Verification& verification);
QJsonObject verificationJson(const Verification& verification);

} // namespace opscope::report
