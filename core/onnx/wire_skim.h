// A pass over an ONNX file's wire format that copies everything but the weights.
#pragma once

#include "base/data_file.h"
#include "base/progress.h"

#include <string>
#include <string_view>
#include <vector>

namespace opscope {

struct ByteRange {
    int64_t offset = 0;
    int64_t length = 0;
};

/// What the pass took out of a TensorProto.
struct TakenTensor {
    ByteRange message; ///< The whole TensorProto, in the model's file.
    /// The number of the field that holds the elements, if they lie in one piece, and where they lie.
    int dataField = 0;
    ByteRange data;
    bool isExternal = false;
    std::vector<std::string> externalEntries; ///< Serialized StringStringEntryProtos.
};

struct SkimmedModel {
    /// A serialized ModelProto. A tensor that is large or external is now external, with the one location "#N", which
    /// ONNX's checker does not look for. N is its index in `taken`.
    std::string message;
    std::vector<TakenTensor> taken;
};

/// Whether a file that begins with `head` is an ONNX model, or the first part of one.
bool looksLikeOnnx(std::string_view head);
/// What that asks of these two fields.
bool isPlausibleIrVersion(uint64_t version);
bool isPlausibleProducer(std::string_view name);

/// Of a model in a text form, only the external tensors are taken.
/// Throws Error for a file that is cut short, damaged or past a limit; the message does not name the file.
SkimmedModel skimModel(const DataFile& file, const Progress& progress);

} // namespace opscope
