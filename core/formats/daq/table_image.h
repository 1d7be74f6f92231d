// A .daq file in memory, but for the pages that hold nothing except weights. Private to this folder.
#pragma once

#include "formats/daq/wire.h"

namespace opscope::daq {

/// The verifier needs the whole buffer but looks at no element of a vector of numbers. So those are never read, and
/// their pages stay untouched zeros that cost nothing. Mapping the file instead would raise SIGBUS when it shrinks.
class TableImage {
public:
    /// Throws Error unless the verifier accepts the file.
    explicit TableImage(const DataFile& file);

    const wire::Model& model() const { return *wire::GetModel(m_bytes.get()); }
    int64_t positionOf(const uint8_t* place) const { return place - m_bytes.get(); }

private:
    void load(size_t firstPage, size_t endPage);
    template <typename Number>
    Number numberAt(int64_t position);
    int64_t referredBy(int64_t table, flatbuffers::voffset_t slot);
    std::vector<bool> findWeightPages();

    const DataFile& m_file;
    std::unique_ptr<uint8_t, void (*)(void*)> m_bytes;
    std::vector<bool> m_loaded; ///< By page.
};

} // namespace opscope::daq
