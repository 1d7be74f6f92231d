// The report on whether models run on targets, for people and for programs.
#pragma once

#include "report/report.h"
#include "targets/assessment.h"
#include "targets/profile/releases.h"

namespace opscope::report {

struct CheckedTarget {
    Assessment assessment;
    /// What is worse than in the baseline, a sentence each. Absent if there is no baseline.
    std::optional<QStringList> regressions;
    /// Absent for a target without releases.
    std::optional<OldestRelease> oldestRelease;

    bool passes() const { return regressions ? regressions->isEmpty() : assessment.passes(); }
};

/// One model against one or more targets.
struct CheckedModel {
    QString path;
    std::shared_ptr<const Document> document; ///< Null if the model could not be read or judged.
    QString error;                            ///< Why not.
    std::vector<CheckedTarget> targets;
};

/// Takes the next bytes of a report.
using Sink = std::function<void(const QByteArray&)>;

struct SupportOutput {
    QString format; ///< One of supportFormats().
    /// For several models or targets: JSON is an array, and a report for people has an overview and less detail.
    bool isBatch = false;
    Sink sink;
    Progress progress;
};

/// Checks the model at a place in the list.
using ModelAt = std::function<CheckedModel(size_t place)>;

/// Asks for one model at a time and keeps none, so that any number of them fit in memory. Unless it is a batch, there
/// is one readable model with one target. Throws Error for an unknown format.
void writeSupportReport(const SupportOutput& output, size_t modelCount, const ModelAt& modelAt);

/// Those of reportFormats(), then "json" and "csv".
QStringList supportFormats();
/// Whether the format can hold the graph's picture, and so needs a QGuiApplication.
bool showsGraph(const QString& format);

/// The model's problems, then a callout for each cause with its remedy and nodes. Adds nothing if all is supported.
void addFindings(Report& report, const Document& document, const Assessment& assessment);
/// If the runtime was asked, a callout for each kind of node on which the profile differs.
void addDifferences(Report& report, const Document& document, const Assessment& assessment);

} // namespace opscope::report
