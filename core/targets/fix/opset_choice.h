// Which opset suits a target.
#pragma once

#include "targets/target.h"

namespace opscope {

/// The opsets at which the target has more of the model's operators than at the model's own, or which it reads while
/// it does not read that one. The best comes first, and of equals the nearest.
std::vector<int32_t> betterOpsets(const Model& model, const Target& target);

} // namespace opscope
