// The files in which a model keeps its weights: which they are, and where they may lie.
#pragma once

#include "ir/model.h"

#include <QStringList>

namespace opscope {

/// The paths of the data files that an ONNX model names, there or not. None for any other file, or a damaged one.
QStringList dataFilesOf(const QString& path);

/// Throws Error if a link leads one of the model's files away from the model. A model from elsewhere could otherwise
/// bring any file of the user's into what is written from it.
void requireDataNearModel(const Model& model);

} // namespace opscope
