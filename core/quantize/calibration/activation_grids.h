// Chooses the grids of the computed values.
#pragma once

#include "quantize/calibration/channel_factors.h"
#include "quantize/calibration/sensitivity.h"

namespace opscope::quantize {

/// For the model whose channels have these factors. Without `clips`, each grid covers all that matters of what was
/// seen.
std::vector<ActivationGrid> activationGrids(const Graph& graph, const Plan& plan, const Observations& seen,
                                            const Sensitivities& sensitivities, const ChannelFactors& factors,
                                            bool clips);

} // namespace opscope::quantize
