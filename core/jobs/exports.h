// Writing what is sent on about a model: the report and the reproducer.
#pragma once

#include "base/output_transaction.h"
#include "report/support_report.h"

namespace opscope {

/// Replaces `path` with the report on one model, in the format of its ending. Safe on any thread.
/// Throws Error or Cancelled.
void exportReport(const QString& path, const std::shared_ptr<const Document>& document,
                  const std::vector<Assessment>& assessments, const Progress& progress = {});

enum class Weights { Original, Random };

struct Reproducer {
    QString dataPath; ///< Empty unless the model is too large for one file.
    QStringList notes;
    QStringList kept; ///< With random weights: each constant that stayed as it was.
};

/// Replaces `path` with an ONNX model of these source nodes, and commits `output`. Throws Error or Cancelled.
Reproducer exportReproducer(const QString& path, const Document& document, const std::vector<NodeRef>& sourceNodes,
                            Weights weights, OutputTransaction output, const Progress& progress = {});

} // namespace opscope
