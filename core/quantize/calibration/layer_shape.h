// Every kind of layer as one thing: for each group, a matrix with a row for each output channel and a column for each
// tap of each input channel.
#pragma once

#include "quantize/plan.h"

namespace opscope::quantize {

struct LayerShape {
    LayerShape(const Graph& graph, const Layer& layer);

    int64_t groups = 1;
    int64_t outputs = 1; ///< Channels of one group.
    int64_t inputs = 1;  ///< Likewise.
    int64_t taps = 1;
    bool isTransposed = false; ///< The stored weights have the input channels first.
    bool isConvolution = false;

    int64_t rows() const { return groups * outputs; }
    int64_t columns() const { return inputs * taps; }
    int64_t inputChannels() const { return groups * inputs; }
    /// The first input channel that a row reads.
    int64_t firstInput(int64_t row) const { return row / outputs * inputs; }

    /// Stored weights as rows.
    std::vector<float> toRows(std::vector<float> stored) const;
    std::vector<float> fromRows(std::vector<float> rows) const;
};

} // namespace opscope::quantize
