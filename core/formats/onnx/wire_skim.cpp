#include "formats/onnx/wire_skim.h"

#include "formats/read_limits.h"
#include "graph/error.h"

#include <QFile>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

enum WireType : uint32_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

constexpr uint32_t tagOf(uint32_t field, WireType type) {
    return field << 3 | type;
}

/// The messages on the way to a tensor. Others are copied without a look inside.
enum class Kind : uint8_t { Other, Model, Function, Graph, Node, Attribute, SparseInitializer, Tensor };

/// The field numbers are those of onnx.proto.
Kind kindOfField(Kind parent, uint32_t field) {
    switch (parent) {
    case Kind::Model:
        return field == 7 ? Kind::Graph : field == 25 ? Kind::Function : Kind::Other;
    case Kind::Function:
        return field == 7 ? Kind::Node : field == 11 ? Kind::Attribute : Kind::Other;
    case Kind::Graph:
        return field == 1    ? Kind::Node
               : field == 5  ? Kind::Tensor
               : field == 15 ? Kind::SparseInitializer
                             : Kind::Other;
    case Kind::Node:
        return field == 5 ? Kind::Attribute : Kind::Other;
    case Kind::Attribute:
        return field == 5 || field == 10 ? Kind::Tensor : field == 6 || field == 11 ? Kind::Graph : Kind::Other;
    case Kind::SparseInitializer:
        // Only the values: the checker reads the indices.
        return field == 1 ? Kind::Tensor : Kind::Other;
    default:
        return Kind::Other;
    }
}

constexpr uint32_t externalDataField = 13;
constexpr uint32_t dataLocationField = 14;

/// The fields of a TensorProto that hold numbers: float, int32, int64, raw, double and uint64.
bool holdsNumbers(uint32_t field) {
    return field == 4 || field == 5 || field == 7 || (field >= 9 && field <= 11);
}

/// A TensorProto up to this size is copied whole, which is cheaper than coming back for it.
constexpr int64_t copiedTensorBytes = 4096;
/// Little more than this is read of each tensor that is skipped.
constexpr int blockBytes = 16 * 1024;
/// The widest form of a length, in which it can be filled in afterwards.
constexpr size_t lengthBytes = 5;

/// Recurses into nested messages, to a depth that it limits.
class Skimmer {
public:
    Skimmer(int descriptor, int64_t size, Progress progress)
        : m_stream(descriptor, blockBytes), m_input(&m_stream), m_size(size), m_progress(std::move(progress)) {}

    SkimmedModel run() && {
        copyFields(Kind::Model, m_size);
        return std::move(m_result);
    }

private:
    struct Field {
        uint32_t tag = 0;
        uint64_t number = 0; ///< The value of a varint.
        int64_t length = 0;  ///< Of the bytes that follow, which have not been read yet.
    };

    int64_t position() const { return m_input.CurrentPosition(); }

    [[noreturn]] void failAsDamaged() const {
        if (position() >= m_size)
            throw Error(Text::tr("It is cut short, like an unfinished download or copy."));
        throw Error(Text::tr("It is damaged near byte %1 of %2."), position(), m_size);
    }

    /// Reads the start of a field of a message that ends at `end`.
    Field nextField(int64_t end) {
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
            field.length = static_cast<int64_t>(std::min<uint64_t>(field.number, mostMessageBytes));
        if (position() + field.length > end) {
            if (end < m_size)
                failAsDamaged();
            throw Error(
                Text::tr("It is cut short, like an unfinished download or copy: it has %1 of at least %2 bytes."),
                m_size, position() + field.length);
        }
        return field;
    }

    void countPart() {
        if (++m_parts > mostParts)
            throw Error(Text::tr("It has more than %1 parts, which is the limit."), mostParts);
    }

    void addVarint(uint64_t number) {
        std::array<uint8_t, 10> bytes{};
        const uint8_t* end = CodedOutputStream::WriteVarint64ToArray(number, bytes.data());
        for (const uint8_t* byte = bytes.data(); byte != end; ++byte)
            m_result.message.push_back(static_cast<char>(*byte));
    }

    void addBytes(uint32_t field, std::string_view bytes) {
        addVarint(tagOf(field, Delimited));
        addVarint(bytes.size());
        m_result.message += bytes;
    }

    void readOnto(std::string& text, int64_t length) {
        const size_t start = text.size();
        text.resize(start + length);
        if (!m_input.ReadRaw(text.data() + start, static_cast<int>(length)))
            failAsDamaged();
    }

    void copy(const Field& field) {
        addVarint(field.tag);
        if (const uint32_t type = field.tag & 7; type == Varint || type == Delimited)
            addVarint(field.number);
        readOnto(m_result.message, field.length);
    }

    /// Adds a message whose length is known only when `addFields` has run.
    template <typename AddFields>
    void addMessage(uint32_t tag, AddFields addFields) {
        std::string& out = m_result.message;
        addVarint(tag);
        out.append(lengthBytes, '\0');
        const size_t start = out.size();
        addFields();
        const size_t length = out.size() - start;
        for (size_t i = 0; i < lengthBytes; ++i)
            out[start - lengthBytes + i] =
                static_cast<char>((length >> 7 * i & 0x7F) | (i + 1 < lengthBytes ? 0x80 : 0));
    }

    void copyFields(Kind kind, int64_t end) {
        m_progress.throwIfCancelled();
        if (kind == Kind::Node && ++m_nodes > mostNodes)
            throw Error(Text::tr("It has more than %1 nodes, which is the limit."), mostNodes);
        if (kind == Kind::Graph && m_nesting++ > deepestNesting)
            throw Error(Text::tr("Its subgraphs are nested more than %1 deep, which is the limit."), deepestNesting);
        while (position() < end) {
            const Field field = nextField(end);
            const bool isDelimited = (field.tag & 7) == Delimited;
            const Kind inner = isDelimited ? kindOfField(kind, field.tag >> 3) : Kind::Other;
            // The items of an attribute's list do not count: a tree ensemble has many millions.
            if (isDelimited && (kind != Kind::Attribute || inner != Kind::Other))
                countPart();
            if (inner == Kind::Other)
                copy(field);
            else if (inner == Kind::Tensor)
                addMessage(field.tag, [&] { copyTensor({position(), field.length}); });
            else
                addMessage(field.tag, [&] { copyFields(inner, position() + field.length); });
        }
        if (kind == Kind::Graph)
            --m_nesting;
    }

    void copyTensor(ByteRange message) {
        const int64_t end = message.offset + message.length;
        TakenTensor taken{.message = message};
        int pieces = 0;
        while (position() < end) {
            const Field field = nextField(end);
            if (holdsNumbers(field.tag >> 3)) {
                if (message.length <= copiedTensorBytes) {
                    copy(field);
                    continue;
                }
                const bool isWhole = ++pieces == 1 && (field.tag & 7) == Delimited;
                taken.dataField = isWhole ? static_cast<int>(field.tag >> 3) : 0;
                taken.data = {position(), field.length};
                if (!m_input.Skip(static_cast<int>(field.length)))
                    failAsDamaged();
            } else if (field.tag == tagOf(externalDataField, Delimited)) {
                countPart();
                readOnto(taken.externalEntries.emplace_back(), field.length);
            } else if (field.tag == tagOf(dataLocationField, Varint)) {
                taken.isExternal = field.number == 1;
            } else {
                copy(field);
            }
        }
        if (pieces == 0 && !taken.isExternal)
            return;
        addVarint(tagOf(dataLocationField, Varint));
        addVarint(1);
        addMessage(tagOf(externalDataField, Delimited), [&] {
            addBytes(1, "location");
            addBytes(2, "#" + std::to_string(m_result.taken.size()));
        });
        m_result.taken.push_back(std::move(taken));
    }

    google::protobuf::io::FileInputStream m_stream;
    CodedInputStream m_input;
    int64_t m_size;
    Progress m_progress;
    SkimmedModel m_result;
    int64_t m_parts = 0;
    int64_t m_nodes = 0;
    int m_nesting = 0;
};

} // namespace

bool looksLikeOnnx(std::string_view head) {
    // The format has no signature. Writers put the fields in the order of their numbers: the IR version, some names
    // and numbers, then the graph. Very old and hand-made files may lack the first.
    CodedInputStream input(reinterpret_cast<const uint8_t*>(head.data()), static_cast<int>(head.size()));
    bool hasVersion = false;
    while (input.CurrentPosition() < std::ssize(head)) {
        const uint32_t tag = input.ReadTag();
        uint64_t number = 0;
        if (tag == 0 || !input.ReadVarint64(&number))
            return hasVersion && input.CurrentPosition() == std::ssize(head);
        const std::string_view content = head.substr(input.CurrentPosition(), number);
        switch (tag) {
        case tagOf(1, Varint):
            if (std::exchange(hasVersion, true) || number > 1000)
                return false;
            continue;
        case tagOf(5, Varint):
            continue;
        case tagOf(7, Delimited):
            return hasVersion || content.starts_with(static_cast<char>(tagOf(1, Delimited)));
        case tagOf(2, Delimited):
            // The producer's name; a TensorFlow SavedModel has a message here.
            if (std::ranges::any_of(content, [](unsigned char byte) { return byte < '\t'; }) ||
                content.starts_with('\n'))
                return false;
            break;
        case tagOf(3, Delimited):
        case tagOf(4, Delimited):
        case tagOf(6, Delimited):
        case tagOf(8, Delimited):
        case tagOf(14, Delimited):
        case tagOf(25, Delimited):
            break;
        default:
            return false;
        }
        std::ignore = input.Skip(static_cast<int>(content.size()));
    }
    return hasVersion;
}

SkimmedModel skimModel(const DataFile& file, const Progress& progress) {
    if (file.size() > mostMessageBytes)
        throw Error(Text::tr("It has %1, but an ONNX file holds less than 2 GiB. Export it with external data."),
                    bytesText(file.size()));
    QFile opened(file.path());
    if (!opened.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        throw Error("%1", opened.errorString());
    return Skimmer(opened.handle(), file.size(), progress).run();
}

} // namespace opscope
