// Judging whether two sets of outputs agree.
#pragma once

#include "execute/verification.h"
#include "graph/tensor.h"

namespace opscope {

/// Of the largest value of an output.
constexpr double defaultTolerance = 1e-4;

/// What one output gave on both sides, in the reference's layout, for each set of inputs.
struct OutputPair {
    std::string name;
    std::vector<Tensor> expected;
    std::vector<Tensor> actual;
    bool channelsFirst = true; ///< If it is an image.
    /// False for a constant, and for recorded values.
    bool mustRespond = true;

    /// An error may be `tolerance` of the largest expected value, or `steps` times `step` if that is more.
    double tolerance = defaultTolerance;
    double step = 0; ///< Between the values of a quantized output.
    int steps = 0;
};

Verification compareOutputs(const std::vector<OutputPair>& outputs);

bool isFinite(const Tensor& tensor);
/// Whether two results for different inputs lie far enough apart that a wrong model could not pass for a right one.
bool responds(const Tensor& first, const Tensor& second);

/// "9e-7", "0.012".
QString errorText(double error);
Verification notChecked(const QString& why);
Verification mismatch(const QString& how);

} // namespace opscope
