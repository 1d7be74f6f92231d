#include "onnx/lazy_message.h"

#include "base/text.h"
#include "onnx/wire_copier.h"

#include <algorithm>

namespace opscope {
namespace {

constexpr int64_t pieceBytes = 1 << 20;
/// Sizes stop here, so that any two can be added.
constexpr int64_t maxBytes = int64_t{1} << 61;

} // namespace

void writeElements(const Tensor& tensor, const ByteSink& sink) {
    // A recipe would run again for each piece.
    const Tensor data = tensor.fileRange() ? tensor : tensor.loaded();
    Bytes piece;
    for (int64_t done = 0; done < data.byteSize(); done += pieceBytes) {
        piece.resize(std::min(pieceBytes, data.byteSize() - done));
        data.read(done, piece);
        sink(piece);
    }
}

int64_t LazyMessage::size() const {
    return std::ssize(m_bytes) + m_insertedBytes;
}

void LazyMessage::addElements(const Tensor& tensor) {
    m_insertions.push_back({m_bytes.size(), tensor});
    m_insertedBytes = std::min(m_insertedBytes + std::min(tensor.byteSize(), maxBytes), maxBytes);
}

void LazyMessage::addField(int number, const LazyMessage& content) {
    appendVarint(m_bytes, tagOf(number, Delimited));
    appendVarint(m_bytes, content.size());
    for (const Insertion& insertion : content.m_insertions)
        m_insertions.push_back({m_bytes.size() + insertion.offset, insertion.tensor});
    m_insertedBytes = std::min(m_insertedBytes + content.m_insertedBytes, maxBytes);
    m_bytes += content.m_bytes;
}

void LazyMessage::write(const ByteSink& sink, const Progress& progress) const {
    const QString stage = Text::tr("Writing");
    const std::string_view bytes = m_bytes;
    size_t start = 0;
    int64_t inserted = 0;
    for (const auto& [offset, tensor] : m_insertions) {
        sink(bytes.substr(start, offset - start));
        start = offset;
        writeElements(tensor, [&](std::span<const char> piece) {
            progress.report(stage, static_cast<double>(inserted) / static_cast<double>(m_insertedBytes));
            sink(piece);
            inserted += std::ssize(piece);
        });
    }
    sink(bytes.substr(start));
}

} // namespace opscope
