// Chooses factors for the channels, so that those which share a grid make equal use of it.
#pragma once

#include "quantize/calibration/channel_factors.h"
#include "quantize/calibration/sensitivity.h"

namespace opscope::quantize {

/// Those for which the estimated noise of all grids together is least. Throws Cancelled.
ChannelFactors equalizingFactors(const Graph& graph, const Plan& plan, const Observations& seen,
                                 const Sensitivities& sensitivities, const Progress& progress);

/// For each of the values, the share by which that noise grows if its channels get no factors. Throws Cancelled.
std::vector<double> equalizingGains(const Graph& graph, const Plan& plan, const Observations& seen,
                                    const Sensitivities& sensitivities, const std::vector<ValueId>& values,
                                    const Progress& progress);

} // namespace opscope::quantize
