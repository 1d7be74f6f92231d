// Reading the tables of a .daq file without its weights.
#include "base/data_file.h"
#include "base/error.h"
#include "formats/daq/wire.h"

namespace opscope::daq {
namespace {

using flatbuffers::uoffset_t;
using flatbuffers::voffset_t;

constexpr int64_t pageBytes = 4096;

/// The verifier needs the whole buffer but looks at no element of a vector of numbers. So those are never read, and
/// their pages stay untouched zeros that cost nothing. Mapping the file instead would raise SIGBUS when it shrinks.
class PageLoader {
public:
    explicit PageLoader(const DataFile& file)
        : m_file(file), m_loaded(file.size() / pageBytes + 1),
          m_bytes(static_cast<uint8_t*>(std::calloc(m_loaded.size(), pageBytes)), std::free) {}

    TableImage run() && {
        if (!m_bytes)
            throw std::bad_alloc();

        const std::vector<bool> weights = findWeightPages();
        for (size_t first = 0; first < weights.size(); ++first) {
            size_t end = first;
            while (end < weights.size() && !weights[end] && !m_loaded[end])
                ++end;
            load(first, end);
            first = end;
        }

        // Every table takes a word at least. The default limit of a million would refuse a large, valid file.
        constexpr uoffset_t maxDepth = 8;
        flatbuffers::Verifier verifier(m_bytes.get(), m_file.size(), maxDepth, m_file.size() / wordBytes);
        if (!wire::VerifyModelBuffer(verifier))
            throwMalformed();
        return std::move(m_bytes);
    }

private:
    [[noreturn]] void throwMalformed() const {
        throw Error(Text::tr("%1 is not a well-formed .daq file. Was it cut short?"), m_file.path());
    }

    void load(size_t firstPage, size_t endPage) {
        const auto start = static_cast<int64_t>(firstPage) * pageBytes;
        const int64_t end = std::min(static_cast<int64_t>(endPage) * pageBytes, m_file.size());
        if (end > start)
            m_file.read(start, {reinterpret_cast<char*>(m_bytes.get()) + start, static_cast<size_t>(end - start)});
        for (size_t page = firstPage; page < endPage; ++page)
            m_loaded[page] = true;
    }

    template <typename Number>
    Number numberAt(int64_t position) {
        constexpr int64_t size = sizeof(Number);
        if (position < 0 || position % size != 0 || position + size > m_file.size())
            throwMalformed();
        const size_t page = position / pageBytes;
        if (!m_loaded[page])
            load(page, page + 1);
        return flatbuffers::ReadScalar<Number>(m_bytes.get() + position);
    }

    /// Where the vector in a table's slot lies, or 0 if the slot is empty.
    int64_t referredBy(int64_t table, voffset_t slot) {
        const int64_t vtable = table - numberAt<flatbuffers::soffset_t>(table);
        const voffset_t field = slot < numberAt<voffset_t>(vtable) ? numberAt<voffset_t>(vtable + slot) : 0;
        return field == 0 ? 0 : table + field + numberAt<uoffset_t>(table + field);
    }

    /// Follows the offsets to each initializer's data by hand, since nothing is verified yet.
    std::vector<bool> findWeightPages() {
        std::vector<bool> weights(m_loaded.size());
        const int64_t list = referredBy(numberAt<uoffset_t>(0), wire::Model::VT_INITIALIZERS);
        const int64_t count = list == 0 ? 0 : numberAt<uoffset_t>(list);
        for (int64_t item = list + wordBytes; item <= list + count * wordBytes; item += wordBytes) {
            const int64_t tensor = item + numberAt<uoffset_t>(item);
            for (const Storage& storage : storages) {
                const int64_t data = referredBy(tensor, storage.dataSlot);
                if (data == 0)
                    continue;
                const int64_t start = data + wordBytes;
                const int64_t end = start + byteCount(storage.element, numberAt<uoffset_t>(data));
                if (end > m_file.size())
                    throwMalformed();
                const int64_t firstPage = (start + pageBytes - 1) / pageBytes;
                if (firstPage < end / pageBytes)
                    std::fill(weights.begin() + firstPage, weights.begin() + end / pageBytes, true);
            }
        }
        return weights;
    }

    const DataFile& m_file;
    std::vector<bool> m_loaded; ///< By page.
    TableImage m_bytes;
};

} // namespace

TableImage readTables(const DataFile& file) {
    if (!file.exists())
        throw Error(Text::tr("There is no file %1."), file.path());
    if (file.size() >= int64_t{FLATBUFFERS_MAX_BUFFER_SIZE})
        throw Error(Text::tr("%1 has %2, but a .daq file must be under 2 GiB."), file.path(), bytesText(file.size()));
    return PageLoader(file).run();
}

} // namespace opscope::daq
