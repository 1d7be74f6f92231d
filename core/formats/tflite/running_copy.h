// Whether LiteRT can run a file as it is, and what it runs otherwise. Private to this folder.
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

/// The part of the model between those ports, with a `resultCollector` in place of outputs. It leaves out the results
/// that are no numbers.
Model copyForRun(const Model& model, const RunPorts& ports);

} // namespace opscope::tflite
