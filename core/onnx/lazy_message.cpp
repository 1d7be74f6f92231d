#include "onnx/lazy_message.h"

#include "base/text.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr int64_t pieceBytes = 1 << 20;
/// Sizes stop here, so that any two can be added.
constexpr int64_t maxBytes = int64_t{1} << 61;

} // namespace

int64_t LazyMessage::size() const {
    return std::ssize(m_bytes) + m_insertedBytes;
}

void LazyMessage::addVarint(uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        m_bytes.push_back(static_cast<char>(number | 0x80));
    m_bytes.push_back(static_cast<char>(number));
}

void LazyMessage::addElements(const Tensor& tensor) {
    m_insertions.push_back({m_bytes.size(), tensor});
    m_insertedBytes = std::min(m_insertedBytes + std::min(tensor.byteSize(), maxBytes), maxBytes);
}

void LazyMessage::addField(int number, const LazyMessage& content) {
    constexpr int lengthDelimited = 2;
    addVarint(number << 3 | lengthDelimited);
    addVarint(content.size());
    for (const Insertion& insertion : content.m_insertions)
        m_insertions.push_back({m_bytes.size() + insertion.offset, insertion.tensor});
    m_insertedBytes = std::min(m_insertedBytes + content.m_insertedBytes, maxBytes);
    m_bytes += content.m_bytes;
}

void LazyMessage::write(const Sink& sink, const Progress& progress) const {
    const QString stage = Text::tr("Writing");
    const std::string_view bytes = m_bytes;
    size_t start = 0;
    int64_t inserted = 0;
    Bytes piece;
    for (const auto& [offset, lazy] : m_insertions) {
        sink(bytes.substr(start, offset - start));
        start = offset;
        // A recipe would run again for each piece.
        const Tensor tensor = lazy.fileRange() ? lazy : lazy.loaded();
        for (int64_t done = 0; done < tensor.byteSize(); done += pieceBytes) {
            progress.report(stage, static_cast<double>(inserted + done) / static_cast<double>(m_insertedBytes));
            piece.resize(std::min(pieceBytes, tensor.byteSize() - done));
            tensor.read(done, piece);
            sink(piece);
        }
        inserted += tensor.byteSize();
    }
    sink(bytes.substr(start));
}

} // namespace opscope
