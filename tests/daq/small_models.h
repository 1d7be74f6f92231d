// Small models in ONNX's text syntax, and what the converter makes of them.
#pragma once

#include "common/run_model.h"
#include "formats/daq/lowering/lowering.h"
#include "run/verification.h"
#include "targets/assessment.h"

#include <random>

namespace opscope::testing {

using Random = std::mt19937;

Tensor randomFloats(Random& random, Dims dims, float low = -1, float high = 1);

/// An input whose name starts with `w` becomes a seeded random weight, and with `p` a positive one. The outputs are
/// `y`, and `y2` if the body has it. `constants` are initializers, as in "int64[2] shape = {1, 8}".
Document smallModel(const QString& inputs, const QString& constants, const QString& body, int opset = 17);

/// Every reason and problem, a line each.
QString reasonsOf(const Document& document, const Lowering& lowering);

/// Runs the lowered program beside the model in ONNX Runtime.
Verification compareValues(const Document& document, const Lowering& lowering);

/// The outputs of the model, and of the lowered program in the model's layout.
struct Results {
    std::vector<Tensor> source;
    std::vector<Tensor> lowered;
};
std::vector<Tensor> runSource(Runner& runner, const Document& document, const std::vector<Tensor>& inputs);
Results runBoth(Runner& runner, const Document& document, const Lowering& lowering, const std::vector<Tensor>& inputs);

/// How many layers have this type.
int64_t countLayers(const Lowering& lowering, daq::LayerType type);

} // namespace opscope::testing
