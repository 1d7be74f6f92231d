// The index of a TensorFlow checkpoint, put together block by block.
#pragma once

#include "formats/onnx_files.h"
#include "formats/tensorflow/index_table.h"

#include <bit>

namespace opscope::testing {

inline Bytes binaryShape(const Dims& dims) {
    Bytes shape;
    for (const int64_t size : dims)
        shape += field(2, numberField(1, size));
    return shape;
}

inline Bytes fixed32(uint32_t number) {
    return {std::bit_cast<std::array<char, 4>>(number).data(), 4};
}

inline Bytes tableBlock(const std::map<Bytes, Bytes>& entries) {
    Bytes block;
    for (const auto& [key, value] : entries)
        block.append(varint(0) + varint(key.size()) + varint(value.size())).append(key).append(value);
    return block + fixed32(0) + fixed32(1);
}

/// A table of one block, which ends with the number of its compression. All checksums hold.
inline Bytes tableAround(const Bytes& block) {
    const auto sealed = [](const Bytes& bytes) { return bytes + fixed32(tf::checksumOf(bytes)); };
    const Bytes list = tableBlock({{"z", varint(0) + varint(block.size() - 1)}});
    const Bytes place = varint(block.size() + 4) + varint(list.size());
    return sealed(block) + sealed(list + '\0') + (place + place).append(40 - 2 * place.size(), '\0') +
           "\x57\xfb\x80\x8b\x24\x75\x47\xdb";
}

/// The index of the one float32 tensor "key". Compressed, it is one literal of Snappy's.
inline Bytes checkpointIndex(const Tensor& tensor, bool isCompressed = false) {
    const Bytes entry = numberField(1, 1) + field(2, binaryShape(tensor.dims())) + numberField(5, tensor.byteSize()) +
                        varint(6 << 3 | 5) + fixed32(tf::checksumOf(tensor.bytes()));
    const Bytes block = tableBlock({{"", numberField(1, 1)}, {"key", entry}});
    return tableAround(isCompressed ? varint(block.size()) + static_cast<char>((block.size() - 1) << 2) + block + '\1'
                                    : block + '\0');
}

} // namespace opscope::testing
