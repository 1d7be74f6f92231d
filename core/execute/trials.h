// Seeded inputs for a model, and what the model makes of them.
#pragma once

#include "execute/document_runner.h"
#include "formats/daq/program.h"

namespace opscope {

/// Tensors in the order and the layout of the model's inputs and outputs.
struct Trial {
    std::vector<Tensor> inputs;
    std::vector<Tensor> outputs;
};

struct InputSpec {
    ElementType type = ElementType::Float32;
    Dims dims;
    /// Set where the other side takes the input quantized: then it gets only values that both sides can hold.
    std::optional<daq::Quantization> grid;
    /// A speed or a scale that may set the length of an output. Its values stay near 1, or a run could take hours.
    bool isSetting = false;
};

/// Two trials, from the first range of input values for which the outputs are finite and respond; failing that, from
/// the range that came closest. Throws as Worker does.
std::vector<Trial> runTrials(Worker& worker, const Document& document, const std::vector<InputSpec>& inputs);

} // namespace opscope
