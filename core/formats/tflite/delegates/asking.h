// What the bundled LiteRT itself makes of a model.
#pragma once

#include "formats/tflite/delegates/delegation.h"
#include "run/worker.h"

namespace opscope::tflite {

/// For Delegate::None and Delegate::Xnnpack. The model is loaded in the worker, and not run. Throws as Worker does.
Delegation askLiteRt(const Model& model, Delegate delegate, const Progress& progress, WorkerLimits limits);

} // namespace opscope::tflite
