// The report on whether models run on targets, for people and for programs.
#pragma once

#include "report/report.h"
#include "targets/assessment.h"

#include <QByteArray>

namespace opscope::report {

struct CheckedTarget {
    Assessment assessment;
    /// What is worse than in the baseline, a sentence each. Absent if there is no baseline.
    std::optional<QStringList> regressions;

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

/// Takes one model at a time and keeps none, so that any number of them fit in memory.
class SupportWriter {
public:
    virtual ~SupportWriter() = default;

    virtual void add(const CheckedModel& model) = 0;
    virtual void finish() = 0;
};

/// Throws Error for an unknown format. Unless it is a batch, add one readable model with one target.
std::unique_ptr<SupportWriter> makeSupportWriter(const SupportOutput& output);

/// Those of reportFormats(), then "json" and "csv".
QStringList supportFormats();
/// Whether the format can hold the graph's picture, and so needs a QGuiApplication.
bool showsGraph(const QString& format);

/// The model's problems, then a callout for each cause with its remedy and nodes. Adds nothing if all is supported.
void addFindings(Report& report, const Document& document, const Assessment& assessment);

} // namespace opscope::report
