// Checking an existing .daq file, from any converter, against a model.
#pragma once

#include "ops/document.h"
#include "run/verification.h"

namespace opscope {

struct VerifyRequest {
    QString daqPath;
    std::vector<std::string> channelsLast;
    std::optional<double> tolerance;
    /// Recorded .npy files in the model's layout, to use instead of running the model: one for each input and output,
    /// in order, and so again for each further set.
    QStringList inputFiles;
    QStringList expectedFiles;
};

/// A file that the runtime would not run at any API level is a mismatch. Dimensions that the document leaves open are
/// taken from the file. Throws Error for a file that cannot be read, or Cancelled.
Verification verifyFile(const Document& document, const VerifyRequest& request, const Progress& progress = {});

} // namespace opscope
