// Convolution of views, with any groups and any sweep.
#pragma once

#include "formats/daq/lowering/window.h"

namespace opscope::convert {

/// In ONNX's terms: `image` is [N, C, H, W] and `weight` [M, C / groups, kH, kW], constant or computed.
View convolve(View image, View weight, int64_t groups, Windows windows);

} // namespace opscope::convert
