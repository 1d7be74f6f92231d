// The document of a LiteRT model, whose working graph is its translation to ONNX operators.
#pragma once

#include "ops/document.h"

namespace opscope::tflite {

/// `source` stays as it is. Every computed value of it that the outputs need has a working value of its own type and
/// layout, but where only another form is computed, no node makes or reads that one.
Document analyzeModel(const std::shared_ptr<const Model>& source, const ModelOptions& options = {},
                      const Progress& progress = {});

/// By a tensor's name, or else by the name that a signature gives a port of the main graph; noId if there is none.
ValueId findTensor(const Model& model, const std::string& name);

} // namespace opscope::tflite
