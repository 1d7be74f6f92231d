// What is wrong with a .tflite as a whole, for one runtime or another.
#pragma once

#include "formats/tflite/delegates/delegation.h"

namespace opscope::tflite {

/// Adds problems, and notes on what fails only through an interface that the target does not need.
void addFileFaults(const Model& model, Delegate delegate, Delegation& delegation);
/// A node of the document's file whose operands have shapes that it cannot take, as its translation found.
void addMisfit(const Document& document, Delegation& delegation);

} // namespace opscope::tflite
