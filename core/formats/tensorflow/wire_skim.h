// A pass over a binary TensorFlow file that copies the graph and leaves out the weights.
#pragma once

#include "base/data_file.h"
#include "base/progress.h"
#include "formats/tensorflow/file_form.h"

#include <string>
#include <vector>

namespace opscope::tf {

/// Where the elements of a large TensorProto lie in the file.
struct SkippedTensor {
    int64_t messageOffset = 0;
    int64_t messageLength = 0;
    /// The number of the field that holds the elements, if they lie in one piece; else 0.
    uint32_t dataField = 0;
    int64_t dataOffset = 0;
    int64_t dataLength = 0;
};

struct SkimmedFile {
    /// The serialized container. The `skipped` of a large tensor is its index below, plus 1.
    std::string message;
    std::vector<SkippedTensor> skipped;
};

/// Throws Error for a file that is cut short, damaged or past a limit; the message does not name the file.
SkimmedFile skimFile(const DataFile& file, Container container, const Progress& progress);

} // namespace opscope::tf
