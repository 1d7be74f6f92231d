// The report on whether models run on targets, for people and for programs.
#pragma once

#include "report/report.h"
#include "support/assessment.h"

#include <QByteArray>

namespace opscope::report {

/// One model against one or more targets.
struct CheckedModel {
    QString path;
    std::shared_ptr<const Document> document; ///< Null if the model could not be read or judged.
    QString error;                            ///< Why not.
    std::vector<Assessment> assessments;
    QString sha256; ///< Of the model's file; empty leaves it out.
};

/// Those of reportFormats(), then "json" and "csv".
QStringList supportFormats();
/// Whether the report has the graph's picture in this format, and so needs a QGuiApplication.
bool showsGraph(const QString& format);

/// Reads the model's whole file, but not its external data. Empty for a model that came from no file.
/// Throws Error if the file has changed since it was opened.
QString modelSha256(const Document& document, const Progress& progress = {});

/// The report in one of supportFormats().
QByteArray writeSupportReport(const std::vector<CheckedModel>& models, const QString& format,
                              const Progress& progress = {});

/// Replaces `path` with the report, in the format of its ending. Safe on any thread. Throws Error or Cancelled.
void exportSupportReport(const QString& path, const std::shared_ptr<const Document>& document,
                         const Assessment& assessment, const Progress& progress = {});

/// The model's problems, then a callout for each cause with its remedy and nodes. Adds nothing if all is supported.
void addFindings(Report& report, const Document& document, const Assessment& assessment);

} // namespace opscope::report
