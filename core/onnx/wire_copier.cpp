#include "onnx/wire_copier.h"

#include "base/error.h"
#include "onnx/read_limits.h"

#include <algorithm>

namespace opscope {
namespace {

/// Little more than this is read of each tensor that is skipped.
constexpr int blockBytes = 16 * 1024;
/// The widest form of a length, in which it can be filled in afterwards.
constexpr size_t lengthBytes = 5;

int openedDescriptor(QFile& file) {
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        throw Error("%1", file.errorString());
    return file.handle();
}

} // namespace

void appendVarint(std::string& bytes, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        bytes.push_back(static_cast<char>(number | 0x80));
    bytes.push_back(static_cast<char>(number));
}

WireCopier::WireCopier(const DataFile& file)
    : m_file(file.path()),
      m_stream(std::make_unique<google::protobuf::io::FileInputStream>(openedDescriptor(m_file), blockBytes)),
      m_input(m_stream.get()), m_size(file.size()) {}

WireCopier::WireCopier(std::string_view message)
    : m_input(reinterpret_cast<const uint8_t*>(message.data()), static_cast<int>(message.size())),
      m_size(std::ssize(message)) {}

WireCopier::Field WireCopier::nextField(int64_t end) {
    Field field{.tag = m_input.ReadTagNoLastTag()};
    if (field.tag == 0 && position() < m_size)
        throw Error(Text::tr("It has zeros in place of data at byte %1 of %2, like an unfinished download."),
                    position() - 1, m_size);
    const uint32_t type = field.tag & 7;
    if (type == Fixed32 || type == Fixed64)
        field.length = type == Fixed32 ? 4 : 8;
    else if (field.tag < 8 || (type != Varint && type != Delimited) || !m_input.ReadVarint64(&field.number))
        failAsDamaged();
    else if (type == Delimited)
        field.length = static_cast<int64_t>(std::min<uint64_t>(field.number, maxMessageBytes));
    if (position() + field.length > end) {
        if (end < m_size)
            failAsDamaged();
        throw Error(Text::tr("It is cut short, like an unfinished download or copy: it has %1 of at least %2 bytes."),
                    m_size, position() + field.length);
    }
    return field;
}

void WireCopier::copy(const Field& field) {
    appendVarint(m_copy, field.tag);
    if (const uint32_t type = field.tag & 7; type == Varint || type == Delimited)
        appendVarint(m_copy, field.number);
    readOnto(m_copy, field);
}

void WireCopier::skip(const Field& field) {
    if (!m_input.Skip(static_cast<int>(field.length)))
        failAsDamaged();
}

void WireCopier::readOnto(std::string& text, const Field& field) {
    const size_t start = text.size();
    text.resize(start + field.length);
    if (!m_input.ReadRaw(text.data() + start, static_cast<int>(field.length)))
        failAsDamaged();
}

void WireCopier::addNumber(uint32_t field, uint64_t number) {
    appendVarint(m_copy, tagOf(field, Varint));
    appendVarint(m_copy, number);
}

void WireCopier::addBytes(uint32_t field, std::string_view bytes) {
    appendVarint(m_copy, tagOf(field, Delimited));
    appendVarint(m_copy, bytes.size());
    m_copy += bytes;
}

void WireCopier::countPart() {
    if (++m_parts > maxParts)
        throw Error(Text::tr("It has more than %1 parts, which is the limit."), maxParts);
}

void WireCopier::countNode() {
    if (++m_nodes > maxNodes)
        throw Error(Text::tr("It has more than %1 nodes, which is the limit."), maxNodes);
}

void WireCopier::failAsDamaged() const {
    if (position() >= m_size)
        throw Error(Text::tr("It is cut short, like an unfinished download or copy."));
    throw Error(Text::tr("It is damaged near byte %1 of %2."), position(), m_size);
}

size_t WireCopier::beginMessage(uint32_t field) {
    appendVarint(m_copy, tagOf(field, Delimited));
    m_copy.append(lengthBytes, '\0');
    return m_copy.size();
}

void WireCopier::endMessage(size_t start) {
    const size_t length = m_copy.size() - start;
    for (size_t i = 0; i < lengthBytes; ++i)
        m_copy[start - lengthBytes + i] =
            static_cast<char>((length >> 7 * i & 0x7F) | (i + 1 < lengthBytes ? 0x80 : 0));
}

} // namespace opscope
