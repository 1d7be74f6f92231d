// Opening a model: reading its file and making the working graph.
#pragma once

#include "analyze/document.h"

namespace opscope {

/// Throws Error, naming the file, or Cancelled.
std::shared_ptr<const Document> openDocument(const QString& path, const ModelOptions& options = {},
                                             const Progress& progress = {});

} // namespace opscope
