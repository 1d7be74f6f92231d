#include "onnx/wire_skim.h"

#include "base/error.h"
#include "onnx/read_limits.h"
#include "onnx/text_forms.h"
#include "onnx/wire_copier.h"

#include <algorithm>

namespace opscope {
namespace {

using google::protobuf::io::CodedInputStream;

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

/// Recurses into nested messages, to a depth that it limits.
class Skimmer : WireCopier {
public:
    Skimmer(const DataFile& file, Progress progress) : WireCopier(file), m_progress(std::move(progress)) {}
    /// No file holds these tensors as they are here, so their numbers are copied too.
    Skimmer(std::string_view message, Progress progress)
        : WireCopier(message), m_progress(std::move(progress)), m_mostCopied(maxMessageBytes) {}

    SkimmedModel run() && {
        copyFields(Kind::Model, size());
        return {takeCopy(), std::move(m_taken)};
    }

private:
    void copyFields(Kind kind, int64_t end) {
        m_progress.throwIfCancelled();
        if (kind == Kind::Node)
            countNode();
        if (kind == Kind::Graph && m_nesting++ > deepestFileNesting)
            throw Error(Text::tr("Its subgraphs are nested more than %1 deep, which is the limit."),
                        deepestFileNesting);
        while (position() < end) {
            const Field field = nextField(end);
            const Kind inner = field.isDelimited() ? kindOfField(kind, field.id()) : Kind::Other;
            // The items of an attribute's list do not count: a tree ensemble has many millions.
            if (field.isDelimited() && (kind != Kind::Attribute || inner != Kind::Other))
                countPart();
            if (inner == Kind::Other)
                copy(field);
            else if (inner == Kind::Tensor)
                addMessage(field.id(), [&] { copyTensor({position(), field.length}); });
            else
                addMessage(field.id(), [&] { copyFields(inner, position() + field.length); });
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
            if (holdsNumbers(field.id()) && message.length > m_mostCopied) {
                const bool isWhole = ++pieces == 1 && field.isDelimited();
                taken.dataField = isWhole ? static_cast<int>(field.id()) : 0;
                taken.data = {position(), field.length};
                skip(field);
            } else if (field.tag == tagOf(externalDataField, Delimited)) {
                countPart();
                readOnto(taken.externalEntries.emplace_back(), field);
            } else if (field.tag == tagOf(dataLocationField, Varint)) {
                taken.isExternal = field.number == 1;
            } else {
                copy(field);
            }
        }
        if (pieces == 0 && !taken.isExternal)
            return;
        addNumber(dataLocationField, 1);
        addMessage(externalDataField, [&] {
            addBytes(1, "location");
            addBytes(2, "#" + std::to_string(m_taken.size()));
        });
        m_taken.push_back(std::move(taken));
    }

    Progress m_progress;
    int64_t m_mostCopied = copiedTensorBytes;
    std::vector<TakenTensor> m_taken;
    int m_nesting = 0;
};

} // namespace

bool isPlausibleIrVersion(uint64_t version) {
    return version <= 1000;
}

bool isPlausibleProducer(std::string_view name) {
    return !name.starts_with('\n') && std::ranges::none_of(name, [](unsigned char byte) { return byte < '\t'; });
}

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
            if (std::exchange(hasVersion, true) || !isPlausibleIrVersion(number))
                return false;
            continue;
        case tagOf(5, Varint):
            continue;
        case tagOf(7, Delimited):
            return hasVersion || content.starts_with(static_cast<char>(tagOf(1, Delimited)));
        case tagOf(2, Delimited):
            // The producer's name; a TensorFlow SavedModel has a message here.
            if (!isPlausibleProducer(content))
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
    if (isOnnxText(file))
        return Skimmer(messageOfText(file), progress).run();
    if (file.size() > maxMessageBytes)
        throw Error(Text::tr("It has %1, but an ONNX file holds less than 2 GiB. Export it with external data."),
                    bytesText(file.size()));
    return Skimmer(file, progress).run();
}

} // namespace opscope
