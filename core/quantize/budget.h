// Meeting an error budget with as few nodes as possible in a higher precision.
#pragma once

#include "quantize/calibration/calibrate.h"

namespace opscope::quantize {

struct Budget {
    /// The scheme of the nodes that are raised; null for float.
    const Scheme* higher = nullptr;
    std::vector<bool> mayRaise; ///< By node.
    /// Runs a QDQ model. Each call is dear, and there are about twenty.
    std::function<bool(Model)> isMetBy;
};

struct RaisedModel {
    Model model;
    std::vector<NodeId> raised; ///< Without the nodes that only move elements, or are one with another.
};

/// Measures on a few of the samples what each grid costs the outputs, and raises the nodes around the dearest ones.
/// Nothing if even all of them do not suffice, or if no node would be left on a grid. Throws as a Runner does.
std::optional<RaisedModel> meetBudget(const Model& prepared, const Choices& choices, const Plan& plan,
                                      const Table& table, const Samples& samples, const Budget& budget,
                                      const Progress& progress = {});

} // namespace opscope::quantize
