// Lets equalization pass through a swish, x times gate(x), which factors do not commute with. The gate gets a depthwise
// 1×1 convolution before it, which takes the factors out again, and the product keeps them.
#pragma once

#include "edit/edit.h"
#include "quantize/calibration/calibrate.h"

namespace opscope::quantize {

/// Only where the channels are so unlike that it pays for the further layer. Throws as `calibrate` does.
void openSwishes(rewrite::Editor& editor, const Scheme& scheme, const Samples& samples, const Progress& progress);

} // namespace opscope::quantize
