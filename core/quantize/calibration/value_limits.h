// What the graph alone says about the range that a value needs.
#pragma once

#include "quantize/plan.h"

#include <cmath>

namespace opscope::quantize {

constexpr Range wholeLine = {-HUGE_VALF, HUGE_VALF};

/// The nearest to `range` that lies within `limits`.
Range confined(Range range, Range limits);

struct ValueLimits {
    /// It cannot leave this.
    Range possible = wholeLine;
    /// Its readers give the same for any element beyond this as for one at its end.
    Range useful = wholeLine;
    /// The Softmax along the last axes that is its only reader.
    NodeId softmax = noId;
    /// It is an output, or no layer comes after it. What is clipped here is missing from an answer.
    bool isAnswer = false;
    /// It is an input of the model.
    bool isFed = false;
};

/// By value.
std::vector<ValueLimits> limitsOf(const Graph& graph, const Plan& plan);

/// Whether clamping that input has the same effect as clamping the result.
bool passesClamps(const Graph& graph, const Node& node, size_t place);

} // namespace opscope::quantize
