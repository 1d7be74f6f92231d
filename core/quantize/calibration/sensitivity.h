// Estimates how much noise in each channel of each value harms the outputs.
#pragma once

#include "quantize/calibration/observations.h"

namespace opscope::quantize {

/// By value and channel, the outputs' squared error for noise of variance 1 in all elements of the channel. It takes
/// all errors as independent, so it is good for weighing channels and neighbouring values, and for no more.
using Sensitivities = std::vector<std::vector<double>>;

Sensitivities sensitivitiesOf(const Graph& graph, const Plan& plan, const Observations& seen);

/// The mean square of the slope of an activation function that is not a clamp; 1 for other nodes.
double squaredSlopeOf(const Node& node);

} // namespace opscope::quantize
