// Entering a LiteRT model by another signature than that of its first subgraph.
#pragma once

#include "ir/model.h"

namespace opscope::tflite {

/// Makes the signature's graph the main one; the two change places. Throws Error, with the names that there are.
void chooseSignature(Model& model, const std::string& name);

} // namespace opscope::tflite
