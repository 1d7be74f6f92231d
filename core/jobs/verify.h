// Checking an existing file, from any converter, against a model.
#pragma once

#include "run/verification.h"
#include "targets/target.h"

namespace opscope {

struct VerifyRequest {
    QString path;
    ExportOptions options;
    std::optional<double> tolerance;
    /// Recorded .npy files in the model's layout, to use instead of running the model: one for each input and output,
    /// in order, and so again for each further set.
    QStringList inputFiles;
    QStringList expectedFiles;
};

/// A file that the runtime would not run in any release is a mismatch. Dimensions that the document leaves open are
/// taken from the file. Throws Error for a file that cannot be read, or Cancelled.
Verification verifyFile(const Document& document, const VerifyRequest& request, const Progress& progress = {});

} // namespace opscope
