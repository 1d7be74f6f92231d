// A .tflite behind the ports of the model that it was made from, to be run in the real LiteRT.
#pragma once

#include "run/verifier.h"

namespace opscope::tflite {

/// Ports are matched by the names in the signature if it has the source's, and otherwise by position. `source` must
/// outlive the result. Throws Misfit.
std::unique_ptr<RunnableExport> runnableExport(const Document& source, std::shared_ptr<const Model> file,
                                               const std::vector<std::string>& channelsLast);

/// As a whole and, where that does not clear a file that computes on steps, layer by layer.
Verification verifyFile(const Document& source, const std::shared_ptr<const Model>& file,
                        const std::vector<std::string>& channelsLast, const VerifyOptions& options,
                        const Progress& progress);

} // namespace opscope::tflite
