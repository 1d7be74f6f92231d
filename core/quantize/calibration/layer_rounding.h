// Puts one layer's weights on their grids, so that its result changes least.
#pragma once

#include "quantize/calibration/calibrate.h"
#include "quantize/calibration/input_moments.h"

namespace opscope::quantize {

/// All is in the units of the equalized model, except for the moments.
struct LayerSetting {
    const InputMoments& moments;
    std::vector<float> inputFactors; ///< By input channel, those that it got after the moments were taken.
    std::vector<float> inputNoise;   ///< Likewise, the variance that rounding adds to it.
    std::vector<double> rowCosts;    ///< By output channel, its sensitivity.
    /// The scale of the input's grid, if the bias has to fit an int32; else 0.
    float inputScale = 0;
};

/// Keeps each of the methods only if it lowers the error on the patches that were held out. Throws Cancelled.
LayerNumbers roundLayer(const Graph& graph, const Layer& layer, const LayerSetting& setting, Methods methods,
                        const Progress& progress);

} // namespace opscope::quantize
