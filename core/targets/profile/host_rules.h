// Nodes that a runtime has kernels for, but leaves to the host because of where they stand.
#pragma once

#include "targets/profile/preparation.h"

namespace opscope {

/// Of the QuantizeLinear of a model's input or the DequantizeLinear of an output, which is no fault of the model.
constexpr const char* hostEdgeCode = "host-edge";
/// Of arithmetic on shapes that the runtime could take, but finds faster on the host. That is no fault either.
constexpr const char* hostShapeCode = "host-shape";

void leaveToHost(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts);

} // namespace opscope
