// Writing what is sent on about a model: the report and the reproducer.
#pragma once

#include "report/support_report.h"

namespace opscope {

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
