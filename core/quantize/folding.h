// Rewrites of a float model that spare it grids. A runtime would make them itself, but not across QuantizeLinear.
#pragma once

#include "edit/edit.h"

namespace opscope::quantize {

/// Folds what multiplies or shifts each channel by a constant into the layer before it. Throws Cancelled.
void foldScalesAndShifts(rewrite::Editor& editor);
/// Does that, and makes a plain layer of each Gemm, of a MatMul with a bias,
/// and, with `everyNorm`, of each batch norm that is left. Throws Cancelled.
void foldIntoLayers(rewrite::Editor& editor, bool everyNorm);

/// Joins and parts the channels of images by convolutions and sums, for a target that has nothing else on grids. That
/// is exact for finite numbers, which are all that a grid holds. Throws Cancelled.
void moveChannelsByLayers(rewrite::Editor& editor);

/// Puts spelt-out hard swishes, normalizations and GELUs back together, and moves the model up to `newestOpset` at
/// most, if that has operators for more of them. Throws Cancelled.
void joinPatterns(rewrite::Editor& editor, int32_t newestOpset);

} // namespace opscope::quantize
