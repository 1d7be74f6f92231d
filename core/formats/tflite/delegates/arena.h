// The memory that TFLite Micro needs for a model.
#pragma once

#include "ir/model.h"

namespace opscope::tflite {

/// In bytes, with Micro's reference kernels on a 64-bit host. Pointers take less on a microcontroller, and optimised
/// kernels add scratch buffers.
int64_t estimateArena(const Model& model);

} // namespace opscope::tflite
