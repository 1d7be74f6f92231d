// Which channels may be multiplied by a factor of their own without a change in the outputs, and the edit that does so.
#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/calibration/channel_flow.h"

namespace opscope::quantize {

/// By value and channel. Empty for a value whose factors are all 1.
using ChannelFactors = std::vector<std::vector<float>>;

inline float factorAt(const std::vector<float>& factors, size_t channel) {
    return factors.empty() ? 1 : factors[channel];
}

/// The channels that must have the same factor make a class. Layers give a class its factor and take it out again.
struct FactorClasses {
    /// The class of all whose factor must be 1.
    static constexpr int32_t fixed = 0;

    FactorClasses(const Graph& graph, const Plan& plan, const ChannelFlow& flow);

    int32_t at(ValueId value, size_t channel) const { return values[value].empty() ? fixed : values[value][channel]; }

    int32_t count = 1;
    /// By value and channel. Empty for a value whose channels are all fixed.
    std::vector<std::vector<int32_t>> values;
};

/// Puts the factors into the layers' weights and biases, as recipes, and renames the values that change.
std::vector<ScaledValue> applyFactors(Model& prepared, const Plan& plan, const ChannelFlow& flow,
                                      const ChannelFactors& factors);

} // namespace opscope::quantize
