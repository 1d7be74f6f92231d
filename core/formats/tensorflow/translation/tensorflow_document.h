// The document of a TensorFlow model, whose working graph is its translation to ONNX operators.
#pragma once

#include "ops/document.h"

namespace opscope {

/// As `analyze`. The options may also name the keys of a SavedModel's signature.
Document analyzeTensorFlow(Model source, const ModelOptions& options = {}, const Progress& progress = {});

} // namespace opscope
