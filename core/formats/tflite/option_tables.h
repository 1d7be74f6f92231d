// An operator's options as attributes and back, for every table of the schema, by reflection. Private to this folder.
#pragma once

#include "formats/tflite/builtins.h"
#include "formats/tflite/wire.h"

namespace opscope::tflite {

/// None if the operator has no table, or that of another operator, which LiteRT ignores too. The index of a subgraph is
/// not checked.
std::vector<Attribute> readOptions(const Builtin& builtin, const wire::Operator& op, CopyBudget& budget);

struct WrittenOptions {
    flatbuffers::Offset<void> table; ///< Null if there is none.
    uint8_t tag = 0;
    bool isInSecondUnion = false;
};

/// Throws Error for an attribute that the table lacks, or that is of another kind.
WrittenOptions writeOptions(const Builtin& builtin, const Node& node, flatbuffers::FlatBufferBuilder& builder);

/// The entries of a FlexBuffer map; none for any other bytes.
std::vector<Attribute> readFlexMap(const Tensor& bytes, CopyBudget& budget);

} // namespace opscope::tflite
