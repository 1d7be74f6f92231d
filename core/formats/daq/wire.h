// What the reader and the writer both know of the file's encoding. Private to this folder.
#pragma once

#include "daq_generated.h"
#include "formats/daq/program.h"
#include "formats/flat_image.h"

namespace opscope::daq {

constexpr uint32_t modelVersion = 2;
constexpr int64_t wordBytes = sizeof(flatbuffers::uoffset_t);

inline flatbuffers::voffset_t slotOf(size_t field) {
    return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field));
}

/// The slot of a Layer table that holds the parameters of a type.
inline flatbuffers::voffset_t parameterSlot(LayerType type) {
    return slotOf(static_cast<size_t>(type) + 1);
}

/// How the initializers of one element type are stored.
struct Storage {
    ElementType element;
    wire::DataType type;
    flatbuffers::voffset_t dataSlot;
};

/// All that the runtime loads (rule T1).
inline constexpr std::array storages = {
    Storage{ElementType::Float32, wire::DataType::Float32, wire::Tensor::VT_FLOAT32_DATA},
    Storage{ElementType::UInt8, wire::DataType::Quant8Asymm, wire::Tensor::VT_INT8_DATA},
    Storage{ElementType::Int32, wire::DataType::Int32, wire::Tensor::VT_INT32_DATA},
};

/// Throws Error for a file that is missing or too large.
FlatImage imageOf(const DataFile& file);
/// Reads all but the weights. Throws Error unless the verifier accepts the file.
const wire::Model& readTables(FlatImage& image);

} // namespace opscope::daq
