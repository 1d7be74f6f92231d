// Checking a LiteRT model's translation to ONNX against LiteRT itself.
#pragma once

#include "run/verifier.h"

namespace opscope::tflite {

/// Integer kernels round otherwise than their QDQ form, and a deep network makes much of one step. So a model that
/// rounds as it runs is compared layer by layer, each on what LiteRT gave the layer; so is one whose outputs show
/// nothing. Throws Cancelled, or Error for weights that cannot be read.
Verification verifyTranslation(const Document& document, const VerifyOptions& options, const Progress& progress);

} // namespace opscope::tflite
