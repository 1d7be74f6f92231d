// From a verdict on LiteRT's operators to one on the nodes of the user's file.
#pragma once

#include "formats/tflite/delegates/delegation.h"
#include "targets/target.h"

namespace opscope::tflite {

/// The source if the judgement is of the file, and else what it was lowered to. Null if it was lowered to nothing.
const Model* judgedModel(const Document& document, const Judgement& judgement);
/// `delegation` is that of `model`, which is judgedModel() or a part of the file.
void addDelegation(const Document& document, const Model& model, Delegation delegation, Judgement& judgement);

} // namespace opscope::tflite
