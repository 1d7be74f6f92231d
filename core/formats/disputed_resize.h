// The forms of Resize that no exporter takes, because runtimes disagree on them.
#pragma once

#include "ir/refusal.h"
#include "ops/readers/resize.h"

namespace opscope {

/// Throws Refusal where ONNX's recorded outputs and ONNX Runtime differ, since neither answer is safe. `keepsShape` is
/// of the whole node, and `cut` is the exporter's advice to leave the node out.
void refuseIfDisputed(const ResizeModes& modes, const ResizedAxis& axis, bool keepsShape, const Remedy& cut);

} // namespace opscope
