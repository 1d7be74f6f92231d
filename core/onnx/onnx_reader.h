// Reading an ONNX file. Its weights are left on disk, unless they are written out as text.
#pragma once

#include "base/progress.h"
#include "ir/source_model.h"

namespace opscope {

/// Throws Error, naming the file and the cause. A model that is only invalid opens, with warnings.
SourceModel readOnnx(const QString& path, const Progress& progress = {});

} // namespace opscope
