// Whether LiteRT can run a file as it is, what it runs otherwise, and the part between two cuts.
#pragma once

#include "formats/tflite/translation/translator.h"

namespace opscope::tflite {

struct WantedValue {
    ValueId value = noId;
    translation::ValueForm form;
};

/// Values of the main graph.
struct RunPorts {
    std::vector<InputPort> inputs; ///< One with a constant is not fed.
    std::vector<WantedValue> results;
};

/// Whether these are the ports of the model's file, and LiteRT is sure to fill each of its outputs.
bool runsAsItIs(const Model& model, const RunPorts& ports);

/// The operators between those ports, and the subgraphs that they call. Values and graphs keep their numbers, and each
/// node of the main graph has its `origin`.
Model partBetween(const Model& model, const std::vector<InputPort>& inputs, const std::vector<ValueId>& outputs);

/// The part of the model between those ports, with a `resultCollector` in place of outputs. It leaves out the results
/// that are no numbers.
Model copyForRun(const Model& model, const RunPorts& ports);

} // namespace opscope::tflite
