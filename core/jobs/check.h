// Judging models against targets.
#pragma once

#include "report/support_report.h"
#include "targets/ask/installations.h"

namespace opscope {

struct CheckRequest {
    QStringList modelPaths;
    std::vector<Target> targets; ///< If there are none, each model has the default one of its format.
    ModelOptions modelOptions;
    ExportOptions convertOptions;
    QString baselinePath; ///< Empty for none.
    /// If it is set, it gives the runtime that answers in place of a target's profile.
    std::function<Installation(const Target&)> installationOf;
    WorkerLimits askLimits;
    /// Called for each model once it is judged, or has failed among several.
    std::function<void(const report::CheckedModel&)> onChecked;
};

struct CheckOutcome {
    int failed = 0;     ///< Pairs of a model and a target that do not pass.
    int unreadable = 0; ///< Models.
};

/// Holds one model at a time. Among several, one that cannot be read is reported and the rest go on; otherwise that
/// throws Error before anything is written, as a bad baseline always does. An option that names a value applies to
/// the models that have it; one that none has throws Error too.
CheckOutcome checkModels(const CheckRequest& request, const report::SupportOutput& output);

} // namespace opscope
