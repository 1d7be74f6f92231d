// Which opset suits a target.
#pragma once

#include "targets/target.h"

namespace opscope {

/// The opsets at which the target has more of the model's operators than at the model's own, or which it reads while
/// it does not read that one. The best comes first, and of equals the nearest.
std::vector<int32_t> betterOpsets(const Model& model, const Target& target);

/// The opsets that the target reads and at which `countRefused` gives less than at the model's own. The least comes
/// first; of equals, the one at which the target has most of the model's operators, and then the nearest.
std::vector<int32_t> mendingOpsets(const Model& model, const Target& target,
                                   const std::function<int64_t(int32_t opset)>& countRefused);

} // namespace opscope
