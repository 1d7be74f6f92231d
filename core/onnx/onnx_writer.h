// Writing a graph as an ONNX file.
#pragma once

#include "base/output_transaction.h"
#include "ir/model.h"

namespace opscope {

struct OnnxWriteOptions {
    /// Large tensors go to a data file. They do so anyway when the file would pass protobuf's limit of 2 GiB.
    bool externalData = false;
};

/// Takes a source or a working model. A value with both a producer and a constant is written as the producer's
/// output. A name that is empty or taken gets a number, the inputs' and outputs' last of all. Tensors are evaluated one
/// at a time, so the model must outlive the result. Throws Error.
ModelContent onnxContent(const Model& model, const OnnxWriteOptions& options = {}, const Progress& progress = {});

/// Writes that content and commits `output`. Returns the path of the data file, or nothing if there is none.
QString writeOnnx(const Model& model, const QString& path, const OnnxWriteOptions& options = {},
                  const Progress& progress = {}, OutputTransaction output = {});

/// As writeOnnx(), but as one message in memory, with all the weights in it. Throws Error if that would pass 2 GiB.
Bytes serializeOnnx(const Model& model, const Progress& progress = {});

} // namespace opscope
