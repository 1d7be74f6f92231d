// The one pass of the float model over the samples, and all that is kept of it.
#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/calibration/input_moments.h"
#include "quantize/calibration/value_limits.h"
#include "quantize/calibration/value_statistics.h"

namespace opscope::quantize {

class ModelRunner;

/// A sample that no layer's weights are fitted to.
struct HeldOutSample {
    size_t index = 0;
    Tensors probes; ///< What the float model gave.
};

struct Observations {
    ChannelFlow flow;
    std::vector<ValueLimits> limits;                      ///< By value.
    std::vector<std::unique_ptr<ValueStatistics>> values; ///< Null for one that is neither rounded nor read by a layer.
    std::vector<InputMoments> layers;                     ///< As in the plan.
    /// The values by which a quantized model is judged: the results of the last layers, and those outputs that follow
    /// from the inputs without a choice.
    std::vector<ValueId> probes;
    std::vector<HeldOutSample> heldOut; ///< A lone sample is both fitted to and held out.
};

/// Throws as calibrate does.
Observations observe(const Model& prepared, const Plan& plan, const Samples& samples, ModelRunner& runner);

} // namespace opscope::quantize
