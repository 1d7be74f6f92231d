// Writes a model of the LiteRT dialect as a .tflite file.
#pragma once

#include "base/progress.h"
#include "formats/tflite/dialect.h"

class QFileDevice;

namespace opscope::tflite {

struct WriteOptions {
    /// Weights lie inside the FlatBuffer if all of it stays under this size, and otherwise behind it.
    int64_t flatBufferLimit = INT32_MAX;
};

/// Writes into an empty, open file and returns its size. Weights are streamed, one at a time and aligned; constants
/// with one identity, and small ones with the same bytes, share a buffer. Every value is written, used or not, and
/// versions are taken as they are. A model without signatures gets `serving_default`, with the names and the order of
/// the main graph's ports. `doc` is the description.
///
/// Throws Error for what the format cannot hold, such as an option that the operator lacks or a size above 2^31.
int64_t writeModel(const Model& model, QFileDevice& file, const Progress& progress = {}, const WriteOptions& = {});

} // namespace opscope::tflite
