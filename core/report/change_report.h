// The report of every change that fixing a model or upgrading a script makes, and of what is left for a person.
#pragma once

#include "base/output_transaction.h"
#include "ir/change.h"
#include "report/report.h"

#include <QJsonObject>

namespace opscope::report {

struct ChangeReport {
    QString title;
    QString subtitle;
    std::vector<Block> summary; ///< Shown above the changes.
    QJsonObject facts;          ///< What the summary says, as further keys of the JSON form.
    std::vector<Change> changes;
};

/// In one of resultFormats().
QByteArray writeChangeReport(const ChangeReport& report, const QString& format);
/// Replaces the file, in the format of its ending, and commits `output`. Throws Error.
void saveChangeReport(const ChangeReport& report, const QString& path, OutputTransaction output);

/// How often each rule made a change, the most frequent first.
Table ruleCountTable(const std::vector<Change>& changes);
/// "Changes made: 12. Left for a person: 1."
QString changeCountText(const std::vector<Change>& changes);

} // namespace opscope::report
