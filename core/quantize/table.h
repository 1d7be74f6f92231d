// The numbers for a plan, as calibration finds them, and the rule that puts them into the model.
#pragma once

#include "quantize/plan.h"

namespace opscope::quantize {

struct ActivationGrid {
    QuantParams grid;
    Range seen; ///< The extremes of the finite elements on the samples, from which a grid of 16 bits is made.
};

struct LayerNumbers {
    /// Their scales are large enough for the bias to fit 31 bits at the product with the input's scale.
    Steps weights;
    /// Float32, with an element for each output channel. Nothing keeps the model's own.
    std::optional<Tensor> bias;
    /// The weights were shrunk against the noise of the input's grid, and are worse than the nearest on a finer one.
    bool allowsForInputNoise = false;
};

struct Table {
    std::vector<ActivationGrid> activations; ///< As in the plan.
    std::vector<LayerNumbers> layers;        ///< Likewise.
};

/// Gives the table what the schemes demand: fixed grids, results coarser than their operands, biases that fit.
void settleTable(const Model& prepared, const Plan& plan, Table& table);

/// Numbers that were not measured, for a model that a target can judge and nobody should run. Reads no weights.
Table trialTable(const Model& prepared, const Plan& plan);

/// The settled table for `raised`, a plan with some nodes in a higher precision than in `plan`. Nothing if that needs a
/// value which was not measured.
std::optional<Table> raisedTable(const Model& prepared, const Plan& plan, const Table& table, const Plan& raised);

/// The QDQ model. Values and ports keep their names, and each node has its node of `prepared` as its origin.
Model applyTable(const Model& prepared, const Plan& plan, const Table& table);

} // namespace opscope::quantize
