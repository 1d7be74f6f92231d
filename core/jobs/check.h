// Judging models against targets, and writing what is sent on: the report and the reproducer.
#pragma once

#include "report/support_report.h"

namespace opscope {

struct CheckRequest {
    QStringList modelPaths;
    std::vector<Target> targets;
    ModelOptions modelOptions;
    ConvertOptions convertOptions;
    QString baselinePath; ///< Empty for none.
    /// Called for each model once it is judged, or has failed among several.
    std::function<void(const report::CheckedModel&)> onChecked;
};

struct CheckOutcome {
    int failed = 0;     ///< Pairs of a model and a target that do not pass.
    int unreadable = 0; ///< Models.
};

/// Holds one model at a time. Among several, one that cannot be read is reported and the rest go on; otherwise that
/// throws Error before anything is written, as a bad baseline always does.
CheckOutcome checkModels(const CheckRequest& request, const report::SupportOutput& output);

/// Replaces `path` with the report on one model, in the format of its ending. Safe on any thread.
/// Throws Error or Cancelled.
void exportReport(const QString& path, const std::shared_ptr<const Document>& document,
                  const std::vector<Assessment>& assessments, const Progress& progress = {});

enum class Weights { Original, Random };

/// Replaces `path` with an ONNX model of these source nodes. Returns notes for people. Throws Error or Cancelled.
QStringList exportReproducer(const QString& path, const Document& document, const std::vector<NodeRef>& sourceNodes,
                             Weights weights, const Progress& progress = {});

/// Throws Error if writing `path` would replace one of the model's own files.
void requireOtherFile(const QString& path, const Document& document);

} // namespace opscope
