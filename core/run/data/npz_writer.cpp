#include "run/data/npz_writer.h"

#include "base/error.h"
#include "onnx/lazy_message.h"
#include "run/data/zip_archive.h"
#include "run/npy_file.h"

#include <QDir>

#include <algorithm>

namespace opscope {

void writeNpz(const std::vector<NamedTensor>& arrays, QFileDevice& file) {
    NpzWriter writer(QDir::tempPath(), file.fileName(), 1);
    for (const auto& [name, tensor] : arrays)
        writer.add(name, tensor, 1);
    writer.write(file, {});
}

/// One .npy file, as a header and parts of one size in the spool.
class NpzWriter::Entry {
public:
    Entry(ElementType type, const Dims& dims, std::span<const Part> parts)
        : m_header(npyHeader(type, dims)), m_parts(parts), m_partBytes(byteCount(type, elementCount(parts[0].dims))),
          m_size(m_header.size() + byteCount(type, elementCount(dims))) {}

    int64_t size() const { return m_size; }

    void read(QFile& spool, int64_t offset, std::span<char> into) const {
        while (!into.empty()) {
            const int64_t place = offset - m_header.size();
            const int64_t count = std::min(std::ssize(into), place < 0 ? -place : m_partBytes - place % m_partBytes);
            if (place < 0)
                std::copy_n(m_header.data() + offset, count, into.data());
            else if (!spool.seek(m_parts[place / m_partBytes].position + place % m_partBytes) ||
                     spool.read(into.data(), count) != count)
                throw Error(Text::tr("Cannot write %1: %2"), spool.fileName(), spool.errorString());
            offset += count;
            into = into.subspan(count);
        }
    }

private:
    QByteArray m_header;
    std::span<const Part> m_parts; ///< Only the last may be shorter.
    int64_t m_partBytes;
    int64_t m_size;
};

NpzWriter::NpzWriter(const QString& folder, const QString& shownName, int64_t batch)
    : m_spool(folder, shownName), m_batch(batch) {}

void NpzWriter::add(const std::string& name, const Tensor& value, int64_t items) {
    const Tensor saved = inNumpyType(value);
    if (m_byName.emplace(name, m_arrays.size()).second)
        m_arrays.push_back({name, saved.type()});
    Array& array = m_arrays[m_byName.at(name)];
    Dims dims = saved.dims();
    array.hasBatch = array.hasBatch && !dims.empty() && dims.front() == m_batch;
    if (array.hasBatch)
        dims.front() = items;
    array.parts.push_back({m_spooledBytes, std::move(dims)});
    m_spool.fill([&](QFileDevice& file) {
        writeElements(saved, [&](std::span<const char> piece) { file.write(piece.data(), std::ssize(piece)); });
    });
    m_spooledBytes += saved.byteSize();
}

SavedArray NpzWriter::layoutOf(const Array& array) {
    SavedArray saved{array.name, array.type, array.parts.front().dims};
    const auto sizesOf = [&](const Part& part) { return std::span(part.dims).subspan(array.hasBatch ? 1 : 0); };
    saved.isRagged = std::ranges::any_of(
        array.parts, [&](const Part& part) { return !std::ranges::equal(sizesOf(part), sizesOf(array.parts[0])); });
    if (saved.isRagged || array.parts.size() == 1)
        return saved;
    if (array.hasBatch)
        saved.dims[0] = saved.dims[0] * (std::ssize(array.parts) - 1) + array.parts.back().dims[0];
    else
        saved.dims.insert(saved.dims.begin(), std::ssize(array.parts));
    return saved;
}

std::vector<SavedArray> NpzWriter::write(QFileDevice& file, const Progress& progress) {
    const QString stage = Text::tr("Saving");
    std::vector<SavedArray> layouts;
    std::vector<ZipContent> contents;
    int64_t done = 0;
    const auto addEntry = [&](const std::string& name, const Entry& entry) {
        contents.push_back({name + ".npy", entry.size(), [&, entry](int64_t offset, std::span<char> into) {
                                progress.report(stage, std::min(static_cast<double>(done) / (m_spooledBytes + 1), 1.0));
                                entry.read(m_spool, offset, into);
                                done += std::ssize(into);
                            }});
    };
    for (const Array& array : m_arrays) {
        const SavedArray& layout = layouts.emplace_back(layoutOf(array));
        if (!layout.isRagged)
            addEntry(array.name, {array.type, layout.dims, array.parts});
        for (size_t i = 0; layout.isRagged && i < array.parts.size(); ++i)
            addEntry(array.name + '/' + std::to_string(i), {array.type, array.parts[i].dims, {&array.parts[i], 1}});
    }
    writeZip(contents, file, m_spool.fileName());
    return layouts;
}

} // namespace opscope
