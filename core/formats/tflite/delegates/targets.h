// The targets that run a .tflite.
#pragma once

#include "targets/target.h"

namespace opscope::tflite {

/// `litert` comes first.
std::vector<Target> liteRtTargets();

} // namespace opscope::tflite
