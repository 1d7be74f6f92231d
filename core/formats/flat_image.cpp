#include "formats/flat_image.h"

namespace opscope {
namespace {

constexpr int64_t imagePageBytes = 4096;
constexpr int64_t offsetBytes = sizeof(flatbuffers::uoffset_t);

} // namespace

FlatImage::FlatImage(const DataFile& file, QString malformed)
    : m_file(file), m_size(std::min<int64_t>(file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1)),
      m_malformed(std::move(malformed)), m_isLoaded(m_size / imagePageBytes + 1), m_isWeights(m_isLoaded.size()),
      m_bytes(static_cast<uint8_t*>(std::calloc(m_isLoaded.size(), imagePageBytes)), std::free) {
    if (!m_bytes)
        throw std::bad_alloc();
}

void FlatImage::load(size_t firstPage, size_t endPage) {
    const auto start = static_cast<int64_t>(firstPage) * imagePageBytes;
    const int64_t end = std::min(static_cast<int64_t>(endPage) * imagePageBytes, m_size);
    if (end > start)
        m_file.read(start, {reinterpret_cast<char*>(m_bytes.get()) + start, static_cast<size_t>(end - start)});
    for (size_t page = firstPage; page < endPage; ++page)
        m_isLoaded[page] = true;
}

void FlatImage::loadAllButWeights() {
    for (size_t first = 0; first < m_isLoaded.size(); ++first) {
        size_t end = first;
        while (end < m_isLoaded.size() && !m_isWeights[end] && !m_isLoaded[end])
            ++end;
        load(first, end);
        first = end;
    }
}

template <typename Number>
Number FlatImage::numberAt(int64_t position) {
    constexpr int64_t size = sizeof(Number);
    if (position < 0 || position % size != 0 || position + size > m_size)
        throwMalformed();
    const size_t page = position / imagePageBytes;
    if (!m_isLoaded[page])
        load(page, page + 1);
    return flatbuffers::ReadScalar<Number>(m_bytes.get() + position);
}

int64_t FlatImage::rootTable() {
    return numberAt<flatbuffers::uoffset_t>(0);
}

int64_t FlatImage::fieldOf(int64_t table, flatbuffers::voffset_t slot) {
    using flatbuffers::voffset_t;
    if (table == 0)
        return 0;
    const int64_t vtable = table - numberAt<flatbuffers::soffset_t>(table);
    const voffset_t field = slot < numberAt<voffset_t>(vtable) ? numberAt<voffset_t>(vtable + slot) : 0;
    return field == 0 ? 0 : table + field;
}

int64_t FlatImage::referredBy(int64_t table, flatbuffers::voffset_t slot) {
    const int64_t field = fieldOf(table, slot);
    return field == 0 ? 0 : field + numberAt<flatbuffers::uoffset_t>(field);
}

int64_t FlatImage::longIn(int64_t table, flatbuffers::voffset_t slot) {
    const int64_t field = fieldOf(table, slot);
    return field == 0 ? 0 : numberAt<int64_t>(field);
}

int64_t FlatImage::lengthOf(int64_t vector) {
    const int64_t length = vector == 0 ? 0 : numberAt<flatbuffers::uoffset_t>(vector);
    if (vector + length > m_size)
        throwMalformed();
    return length;
}

int64_t FlatImage::tableIn(int64_t vector, int64_t index) {
    const int64_t item = vector + (index + 1) * offsetBytes;
    return item + numberAt<flatbuffers::uoffset_t>(item);
}

void FlatImage::leaveOnDisk(int64_t vector, int64_t bytes) {
    const int64_t start = vector + offsetBytes;
    if (start + bytes > m_size)
        throwMalformed();
    leaveRangeOnDisk(start, bytes);
}

void FlatImage::leaveRangeOnDisk(int64_t start, int64_t bytes) {
    if (start < 0 || start >= m_size || bytes <= 0)
        return;
    const int64_t firstPage = (start + imagePageBytes - 1) / imagePageBytes;
    const int64_t endPage = (start + std::min(bytes, m_size - start)) / imagePageBytes;
    if (firstPage < endPage)
        std::fill(m_isWeights.begin() + firstPage, m_isWeights.begin() + endPage, true);
}

} // namespace opscope
