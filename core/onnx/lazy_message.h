// A serialized protobuf message whose large tensors are evaluated only as it is written out.
#pragma once

#include "base/progress.h"
#include "ir/tensor.h"

#include <string_view>

namespace opscope {

using ByteSink = std::function<void(std::span<const char>)>;

/// Gives the elements in pieces, so that there is no second copy of them all. Throws Error when they cannot be read.
void writeElements(const Tensor& tensor, const ByteSink& sink);

class LazyMessage {
public:
    /// Starts with fields that are serialized already.
    explicit LazyMessage(Bytes fields = {}) : m_bytes(std::move(fields)) {}

    /// Saturates instead of overflowing.
    int64_t size() const;

    void addBytes(std::string_view bytes) { m_bytes += bytes; }
    /// The elements alone, with no tag before them.
    void addElements(const Tensor& tensor);
    void addField(int number, const LazyMessage& content);

    /// Holds one tensor at a time in memory, or a piece of one. Throws Error when a tensor cannot be read.
    void write(const ByteSink& sink, const Progress& progress) const;

private:
    struct Insertion {
        size_t offset = 0; ///< In m_bytes.
        Tensor tensor;
    };

    Bytes m_bytes;
    std::vector<Insertion> m_insertions;
    int64_t m_insertedBytes = 0;
};

} // namespace opscope
