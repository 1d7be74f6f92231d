// Reading a model file of any format into the source graph.
#pragma once

#include "base/progress.h"
#include "ir/source_model.h"

namespace opscope {

/// The content decides the format. Large tensors stay on disk. Throws Error, naming the file and the cause.
SourceModel readModel(const QString& path, const Progress& progress = {});

} // namespace opscope
