// Checking that a daq program, or a rewritten ONNX model, computes what a model computes.
#pragma once

#include "ops/document.h"
#include "run/side_by_side.h"

namespace opscope {

struct VerifyOptions {
    /// Rank-4 inputs and outputs that already have their channels last.
    std::vector<std::string> channelsLast;
    /// As a fraction of each output's largest value, in place of the default for its type.
    std::optional<double> tolerance;
    /// If there are any, these are the reference and the model is not run.
    std::vector<Trial> recorded;
    WorkerLimits limits;
};

// Both match inputs and outputs by position. They throw Cancelled, or Error for weights that cannot be read.

/// The program must keep the runtime's rules. Dimensions that the model leaves open are taken from the program.
Verification verifyProgram(const Document& model, const daq::Program& program, const VerifyOptions& options = {},
                           const Progress& progress = {});

/// Dimensions that `model` leaves open are taken from `rewritten`, or else chosen. It is a mismatch if the first loads
/// or runs and the second does not. Where the whole shows nothing, what has changed is compared alone.
Verification verifyRewrite(const Document& model, const Document& rewritten, const VerifyOptions& options = {},
                           const Progress& progress = {});

} // namespace opscope
