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
/// output. A name that is empty or taken gets a number, the inputs' and outputs' last of all. Tensors are evaluated one
/// at a time. Throws Error, and then leaves an older file as it was.
void writeOnnx(const Model& model, const QString& path, const OnnxWriteOptions& options = {},
               const Progress& progress = {});

/// Writes the model's file alone, for a data file that writeOnnx() made from the same model and that lies at
/// `dataLocation`, relative to the place where the model will be read.
void writeOnnxWithoutData(const Model& model, const QString& path, const QString& dataLocation);

/// As writeOnnx(), but as one message in memory, with all the weights in it. Throws Error if that would pass 2 GiB.
Bytes serializeOnnx(const Model& model, const Progress& progress = {});

} // namespace opscope
