// Checking an int8 file layer by layer. Two right implementations round a few ties apart, and a deep network makes so
// much of those that its outputs may neither convict nor clear the file.
#pragma once

#include "run/verifier.h"

namespace opscope::tflite {

/// Each quantized value of the source is computed from the file's own steps before it, and compared with the file's.
/// `file` has the ports of a graph in LiteRT's dialect. Nothing if the two share no steps, or cannot be run so.
std::optional<Verification> verifySteps(const Document& source, const RunnableExport& file,
                                        const VerifyOptions& options, const Progress& progress);

} // namespace opscope::tflite
