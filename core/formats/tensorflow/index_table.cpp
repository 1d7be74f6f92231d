#include "formats/tensorflow/index_table.h"

#include "onnx/read_limits.h"

#include <QtEndian>

#include <absl/crc/crc32c.h>
#include <google/protobuf/io/coded_stream.h>
#include <snappy.h>

#include <algorithm>
#include <bit>

namespace opscope::tf {
namespace {

using google::protobuf::io::CodedInputStream;

constexpr size_t footerBytes = 48;
constexpr uint64_t tableMagic = 0xdb4775248b80fb57;
/// After each block: its kind of compression, then the checksum of both.
constexpr size_t trailerBytes = 5;
enum Compression : char { Plain, Snappy };

CodedInputStream streamOf(std::string_view bytes) {
    return CodedInputStream(reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
}

/// A table is blocks of entries, a block that lists them, and a footer that points at that.
class TableReader {
public:
    explicit TableReader(const DataFile& file) : m_path(file.path()), m_table(std::max<int64_t>(file.size(), 0), '\0') {
        file.read(0, m_table);
    }

    IndexEntries entries() {
        require(m_table.size() >= footerBytes &&
                qFromLittleEndian<uint64_t>(m_table.data() + m_table.size() - sizeof(tableMagic)) == tableMagic);
        CodedInputStream footer = streamOf(std::string_view(m_table).substr(m_table.size() - footerBytes));
        nextBlock(footer); // Of metadata, which a checkpoint has none of.
        IndexEntries all;
        for (const auto& [lastKey, place] : entriesOf(nextBlock(footer))) {
            CodedInputStream handle = streamOf(place);
            std::ranges::move(entriesOf(nextBlock(handle)), std::back_inserter(all));
        }
        require(!all.empty() && all[0].first.empty());
        return all;
    }

private:
    void require(bool isSound) const {
        if (!isSound)
            throw DamagedCheckpoint(
                Text::tr("The checkpoint's index is damaged or cut short. Copy or download %1 again."), m_path);
    }

    /// Blocks are compressed and may overlap, and keys share their beginnings, so the file's size is no bound.
    void take(size_t bytes) {
        m_takenBytes += static_cast<int64_t>(bytes);
        require(m_takenBytes <= 6 * maxIndexBytes);
    }

    uint32_t nextNumber(CodedInputStream& input) const {
        uint32_t number = 0;
        require(input.ReadVarint32(&number));
        return number;
    }

    std::string nextBlock(CodedInputStream& handle) {
        const size_t offset = nextNumber(handle);
        const size_t size = nextNumber(handle);
        require(offset + size + trailerBytes <= m_table.size());
        take(size);
        const char* stored = m_table.data() + offset;
        require(checksumOf({stored, size + 1}) == qFromLittleEndian<uint32_t>(stored + size + 1));
        if (stored[size] == Plain)
            return {stored, size};
        size_t expanded = 0;
        require(stored[size] == Snappy && snappy::GetUncompressedLength(stored, size, &expanded));
        take(expanded);
        std::string block;
        require(snappy::IsValidCompressedBuffer(stored, size) && snappy::Uncompress(stored, size, &block));
        return block;
    }

    IndexEntries entriesOf(std::string_view block) {
        require(block.size() >= 4);
        const size_t restartBytes = 4 * (size_t{qFromLittleEndian<uint32_t>(block.data() + block.size() - 4)} + 1);
        require(restartBytes <= block.size());
        block.remove_suffix(restartBytes);
        CodedInputStream input = streamOf(block);
        IndexEntries entries;
        std::string key;
        while (input.CurrentPosition() < std::ssize(block)) {
            const size_t shared = nextNumber(input);
            const size_t own = nextNumber(input);
            const size_t valueBytes = nextNumber(input);
            const std::string_view rest = block.substr(input.CurrentPosition());
            require(shared <= key.size() && own + valueBytes <= rest.size());
            take(sizeof(IndexEntries::value_type) + shared + own + valueBytes);
            key.replace(shared, std::string::npos, rest.substr(0, own));
            entries.emplace_back(key, rest.substr(own, valueBytes));
            require(input.Skip(static_cast<int>(own + valueBytes)));
        }
        return entries;
    }

    QString m_path;
    std::string m_table;
    int64_t m_takenBytes = 0;
};

} // namespace

uint32_t checksumOf(std::string_view bytes) {
    constexpr uint32_t shift = 0xa282ead8;
    return std::rotr(static_cast<uint32_t>(absl::ComputeCrc32c(bytes)), 15) + shift;
}

IndexEntries readIndexTable(const DataFile& index) {
    if (index.size() > maxIndexBytes)
        throw Error(Text::tr("The checkpoint's index has %1; the limit is %2."), bytesText(index.size()),
                    bytesText(maxIndexBytes));
    return TableReader(index).entries();
}

} // namespace opscope::tf
