// Nodes that ONNX Runtime computes wrongly, and the same in other terms, so that it stays a true reference.
#pragma once

#include "graph/model.h"

namespace opscope {

bool meetsRuntimeFault(const Model& model);
/// The result is fit only for writing: the nodes' ids change.
Model withoutRuntimeFaults(Model model);

} // namespace opscope
