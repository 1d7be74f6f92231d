// A FlatBuffers file in memory, but for the pages that hold nothing except weights. Private to this folder.
#pragma once

#include "base/data_file.h"
#include "base/error.h"

#include <flatbuffers/flatbuffers.h>

namespace opscope {

/// The verifier needs the whole buffer but looks at no element of a vector of numbers. So weights are never read, and
/// their pages stay untouched zeros that cost nothing. Mapping the file instead would raise SIGBUS when it shrinks.
///
/// A reader first follows the offsets to its weights, with the functions here that take positions in the file; they
/// trust nothing, and 0 stands for what is absent. Then it asks for the verified root.
class FlatImage {
public:
    /// Only the first 2 GiB of the file count. `malformed` is the message of the Error for any fault in its structure.
    FlatImage(const DataFile& file, QString malformed);

    int64_t rootTable();
    /// The table or the vector that a table's slot refers to.
    int64_t referredBy(int64_t table, flatbuffers::voffset_t slot);
    /// A table's 64-bit number.
    int64_t longIn(int64_t table, flatbuffers::voffset_t slot);
    int64_t lengthOf(int64_t vector);
    int64_t tableIn(int64_t vector, int64_t index);
    /// The vector's elements, which take `bytes` in all, need not be read.
    void leaveOnDisk(int64_t vector, int64_t bytes);
    /// Likewise for any bytes, which may lie outside the image.
    void leaveRangeOnDisk(int64_t start, int64_t bytes);

    /// Reads the rest. Any field of the tables may still be absent.
    template <typename Root>
    const Root& verified(bool (*verify)(flatbuffers::Verifier&), flatbuffers::uoffset_t maxDepth) {
        loadAllButWeights();
        // Every table takes a word at least. The default limit of a million would refuse a large, valid file.
        flatbuffers::Verifier verifier(m_bytes.get(), m_size, maxDepth, m_size / sizeof(maxDepth));
        if (!verify(verifier))
            throwMalformed();
        return *flatbuffers::GetRoot<Root>(m_bytes.get());
    }

    int64_t positionOf(const uint8_t* place) const { return place - m_bytes.get(); }
    [[noreturn]] void throwMalformed() const { throw Error("%1", m_malformed); }

private:
    void load(size_t firstPage, size_t endPage);
    void loadAllButWeights();
    int64_t fieldOf(int64_t table, flatbuffers::voffset_t slot);
    template <typename Number>
    Number numberAt(int64_t position);

    const DataFile& m_file;
    int64_t m_size;
    QString m_malformed;
    std::vector<bool> m_isLoaded; ///< By page, as is the next.
    std::vector<bool> m_isWeights;
    std::unique_ptr<uint8_t, void (*)(void*)> m_bytes;
};

} // namespace opscope
