// The small model that a new user can try everything on.
#pragma once

#include <QString>

namespace opscope {

/// Generates sample.onnx in the folder, unless it is there already, and returns its path. Throws Error.
QString writeSample(const QString& folder);

} // namespace opscope
