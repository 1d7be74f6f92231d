// Opening TensorFlow's files: GraphDef and MetaGraphDef, binary or text; SavedModel; checkpoints.
#pragma once

#include "ir/source_model.h"
#include "ops/document.h"

namespace opscope::tf {

/// The file to read for a SavedModel's folder, or for a part of a checkpoint that has a graph. Any other path is kept.
QString tensorFlowGraphPath(const QString& path);

/// Whether a file that begins with `head` is one of TensorFlow's, or the first part of one.
bool looksLikeTensorFlow(std::string_view head);

/// Throws Error, naming the file and the cause.
SourceModel readTensorFlow(const QString& path, const Progress& progress);

/// As `analyze`. The options may also name the keys of a SavedModel's signature.
Document analyzeTensorFlow(Model source, const ModelOptions& options = {}, const Progress& progress = {});

} // namespace opscope::tf
