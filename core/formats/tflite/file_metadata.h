// What a .tflite says about itself, in words. Private to this folder.
#pragma once

#include "formats/tflite/dialect.h"

namespace opscope::tflite {

/// Adds what the metadata entries and an attached zip archive hold to the model's metadata. What is damaged in them
/// only goes unsaid, since no runtime reads it.
void describeMetadata(Model& model, const FileFacts& facts);

} // namespace opscope::tflite
