// Reading TensorFlow's files: GraphDef and MetaGraphDef, binary or text; SavedModel; checkpoints.
#pragma once

#include "base/progress.h"
#include "ir/source_model.h"

namespace opscope {

/// The file to read for a SavedModel's folder, or for a part of a checkpoint that has a graph. Any other path is kept.
QString tensorFlowGraphPath(const QString& path);

/// Whether a file that begins with `head` is one of TensorFlow's, or the first part of one.
bool looksLikeTensorFlow(std::string_view head);

/// Throws Error, naming the file and the cause.
SourceModel readTensorFlow(const QString& path, const Progress& progress);

} // namespace opscope
