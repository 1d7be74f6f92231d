// Writing a graph as an ONNX file.
#pragma once

#include "graph/model.h"
#include "graph/progress.h"

namespace opscope {

struct OnnxWriteOptions {
    /// Large tensors go to PATH.data. They do so anyway when the file would pass protobuf's limit of 2 GiB.
    bool externalData = false;
};

/// Takes a source or a working model. A value with both a producer and a constant is written as the producer's
/// output. Tensors are evaluated one at a time. Throws Error, and then leaves an older file as it was.
void writeOnnx(const Model& model, const QString& path, const OnnxWriteOptions& options = {},
               const Progress& progress = {});

} // namespace opscope
