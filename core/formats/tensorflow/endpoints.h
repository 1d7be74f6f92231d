// The inputs and outputs of a TensorFlow graph, which a GraphDef does not mark.
#pragma once

#include "formats/tensorflow/messages.h"

namespace opscope::tf {

/// Takes them from the signature `serving_default`, or else from the first that can be run, or else guesses them.
/// The main graph's metadata gets the signature's keys with their tensors. Throws Error for a dangling signature.
void chooseEndpoints(Model& model, const std::vector<Signature>& signatures);

/// Whether a signature named the inputs and outputs.
bool hasSignature(const Model& model);

/// The value of the main graph that a person means by "node", "node:1" or a key of the signature; or noId.
ValueId findTensor(const Graph& graph, const std::string& name);

} // namespace opscope::tf
