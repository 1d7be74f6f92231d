#include "onnx/onnx_reader.h"

#include "base/error.h"
#include "onnx/ir_versions.h"
#include "onnx/onnx_checker.h"
#include "onnx/proto_parts.h"
#include "onnx/read_limits.h"
#include "onnx/wire_skim.h"

#include <QDir>
#include <QFileInfo>

#include <onnx/defs/schema.h>

#include <algorithm>
#include <future>
#include <set>

namespace opscope {
namespace {

/// A model may have a data file for each tensor.
constexpr qsizetype maxFileWarnings = 3;

/// The `external_data` of a tensor. Throws Error for a place that a model may not name.
struct ExternalPlace {
    QString location;
    int64_t offset = 0;
    std::optional<int64_t> length;

    ExternalPlace(const std::string& tensorName, const std::vector<std::string>& entries) {
        for (const std::string& bytes : entries) {
            onnx::StringStringEntryProto entry;
            if (!entry.ParseFromString(bytes))
                throw Error(Text::tr("The external location of `%1` is damaged."), tensorName);
            if (entry.key() == "location")
                location = toText(entry.value()).replace('\\', '/'); // As exporters on Windows write it.
            else if (entry.key() == "offset")
                offset = byteNumber(tensorName, entry);
            else if (entry.key() == "length")
                length = byteNumber(tensorName, entry);
        }
        // Links are for requireDataNearModel to judge.
        if (location.isEmpty() || location.startsWith('/') || location.mid(1, 2) == ":/" ||
            location.contains(QChar::Null) || location.split('/').contains(".."))
            throw Error(Text::tr("The data of `%1` is said to be in `%2`, which is not a file in the model's folder "
                                 "or below it."),
                        tensorName, location);
    }

    static int64_t byteNumber(const std::string& tensorName, const onnx::StringStringEntryProto& entry) {
        bool isNumber = false;
        const int64_t number = toText(entry.value()).toLongLong(&isNumber);
        if (!isNumber || number < 0)
            throw Error(Text::tr("The external %1 of `%2` is `%3`, which is not a count of bytes."), entry.key(),
                        tensorName, entry.value());
        return number;
    }
};

/// Whether the field holds elements of the type as they lie in memory.
bool isStoredPlain(int field, ElementType type) {
    return field == TensorProto::kRawDataFieldNumber ||
           (field == TensorProto::kFloatDataFieldNumber &&
            (type == ElementType::Float32 || type == ElementType::Complex64)) ||
           (field == TensorProto::kDoubleDataFieldNumber &&
            (type == ElementType::Float64 || type == ElementType::Complex128));
}

void requireLength(const Tensor& tensor, int64_t length) {
    if (length != tensor.byteSize())
        throw Error(Text::tr("A %1 tensor of shape %2 needs %3 bytes but has %4."), elementName(tensor.type()),
                    tensor.dims(), tensor.byteSize(), length);
}

/// Gives each tensor of a skimmed model its place, and notes the files that they name.
class TensorFinder {
public:
    TensorFinder(std::shared_ptr<const DataFile> modelFile, std::vector<TakenTensor> taken)
        : m_files{std::move(modelFile)}, m_folder(QFileInfo(m_files[0]->path()).path()), m_taken(std::move(taken)) {}

    /// A damaged tensor keeps its type and shape, and fails whoever reads its elements.
    Tensor find(const TensorProto& proto) {
        if (proto.dims_size() > highestRank)
            throw Error(Text::tr("`%1` has %2 dimensions; the limit is %3."), proto.name(), proto.dims_size(),
                        highestRank);
        const TakenTensor* taken = takenOf(proto);
        const auto place = taken && taken->isExternal
                               ? std::make_optional<ExternalPlace>(proto.name(), taken->externalEntries)
                               : std::nullopt;
        try {
            return place ? external(proto, *place) : taken ? skipped(proto, *taken) : tensorFromProto(proto);
        } catch (const Error& error) {
            const QString words = fill(Text::tr("The tensor `%1` is damaged. %2"), proto.name(), error.message());
            Tensor failing = Tensor::deferred(elementTypeFromOnnx(proto.data_type()), dimsOf(proto),
                                              [words](std::span<char>) { throw Error("%1", words); });
            if (failing.byteSize() > maxMessageBytes)
                throw Error("%1", words);
            warnOnce(m_files[0].get(), words);
            return failing;
        }
    }

    const std::vector<std::shared_ptr<const DataFile>>& files() const { return m_files; }

    QStringList warnings() const {
        QStringList shown = m_warnings.mid(0, maxFileWarnings);
        if (shown.size() < m_warnings.size())
            shown << fill(Text::tr("In all, %1 of the model's files are missing or damaged."), m_warnings.size());
        return shown;
    }

private:
    static Dims dimsOf(const TensorProto& proto) { return {proto.dims().begin(), proto.dims().end()}; }

    static ElementType numberType(const TensorProto& proto) {
        if (proto.data_type() == TensorProto::STRING)
            throw Error(Text::tr("It holds strings, but is stored as numbers."));
        return elementTypeOf(proto);
    }

    const TakenTensor* takenOf(const TensorProto& proto) const {
        if (proto.data_location() != TensorProto::EXTERNAL || proto.external_data_size() != 1)
            return nullptr;
        // The pass leaves some tensors as they are, such as sparse ones in attributes, so this may be any text.
        const QByteArray location = QByteArray::fromStdString(proto.external_data(0).value());
        bool isIndex = false;
        const size_t index = location.mid(1).toULongLong(&isIndex);
        return location.startsWith('#') && isIndex && index < m_taken.size() ? &m_taken[index] : nullptr;
    }

    void warnOnce(const DataFile* about, const QString& warning) {
        if (m_warnedAbout.insert(about).second)
            m_warnings << warning;
    }

    Tensor skipped(const TensorProto& proto, const TakenTensor& taken) const {
        const ElementType type = numberType(proto);
        Tensor tensor = Tensor::inFile(type, dimsOf(proto), {m_files[0], taken.data.offset});
        if (isStoredPlain(taken.dataField, type)) {
            requireLength(tensor, taken.data.length);
        } else {
            // No stored byte decodes to more than eight.
            if (tensor.byteSize() > 8 * taken.message.length)
                requireLength(tensor, taken.message.length);
            tensor =
                Tensor::deferred(type, tensor.dims(), [file = m_files[0], at = taken.message](std::span<char> into) {
                    Bytes bytes(at.length, '\0');
                    file->read(at.offset, bytes);
                    TensorProto whole;
                    const Tensor decoded = whole.ParseFromString(bytes) ? tensorFromProto(whole) : Tensor();
                    if (decoded.byteSize() != std::ssize(into))
                        throw Error(Text::tr("%1 is damaged near byte %2."), file->path(), at.offset);
                    decoded.read(0, into);
                });
        }
        return tensor.isSmall() ? tensor.loaded() : tensor;
    }

    Tensor external(const TensorProto& proto, const ExternalPlace& place) {
        const QString location = QDir::cleanPath(place.location);
        std::shared_ptr<const DataFile>& file = m_byLocation[location];
        if (!file) {
            file = std::make_shared<const DataFile>(m_folder + '/' + location);
            m_files.push_back(file);
        }
        Tensor tensor = Tensor::inFile(numberType(proto), dimsOf(proto), {file, place.offset});
        if (place.length.value_or(0) > 0) // Runtimes take a length of 0 as one that is not given.
            requireLength(tensor, *place.length);
        try {
            file->requireRange(place.offset, tensor.byteSize());
            if (!tensor.isSmall() || m_loadedBytes > maxLoadedBytes)
                return tensor;
            m_loadedBytes += tensor.byteSize();
            return tensor.loaded();
        } catch (const Error& error) {
            warnOnce(file.get(), error.message());
            return tensor;
        }
    }

    std::vector<std::shared_ptr<const DataFile>> m_files;
    QString m_folder;
    std::vector<TakenTensor> m_taken;
    std::map<QString, std::shared_ptr<const DataFile>> m_byLocation;
    std::set<const DataFile*> m_warnedAbout;
    QStringList m_warnings;
    int64_t m_loadedBytes = 0;
};

/// Takes the bytes, so that they are freed before the graph is built.
void parseInto(onnx::ModelProto& proto, std::string&& message) {
    const std::string bytes = std::move(message);
    google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()),
                                                 static_cast<int>(std::min<size_t>(bytes.size(), maxMessageBytes)));
    input.SetRecursionLimit(deepestMessages);
    // A field may be given again after the graph. A copy of the model would begin with it, and not be recognised.
    if (!proto.ParseFromCodedStream(&input) || !isPlausibleIrVersion(proto.ir_version()) ||
        !isPlausibleProducer(proto.producer_name()))
        throw Error(Text::tr("It begins like an ONNX model, but it is damaged."));
    if (!proto.has_graph())
        throw Error(Text::tr("It begins like an ONNX model, but it has no graph. It may be cut short."));
}

SourceModel readFile(const std::shared_ptr<const DataFile>& file, const Progress& progress) {
    // ONNX builds all its schemas at the first lookup, which takes longer than reading most models.
    [[maybe_unused]] const auto schemas = std::async([] { onnx::OpSchemaRegistry::Schema("Identity"); });

    SkimmedModel skimmed = skimModel(*file, progress);
    google::protobuf::ArenaOptions options;
    options.max_block_size = 1 << 20;
    google::protobuf::Arena arena(options);
    auto& proto = *google::protobuf::Arena::Create<onnx::ModelProto>(&arena);
    parseInto(proto, std::move(skimmed.message));

    // Declared after the arena, so that an exception waits for the checker before the messages go.
    auto checked = std::async(checkerWarning, std::cref(proto));
    TensorFinder tensors(file, std::move(skimmed.taken));
    SourceModel source;
    source.model = modelFromProto(
        proto, [&](const TensorProto& tensor) { return tensors.find(tensor); }, source.warnings, progress);
    source.model.files = tensors.files();
    source.warnings << tensors.warnings();
    warnOfNewerOpsets(source);
    if (const QString warning = checked.get(); !warning.isEmpty())
        source.warnings << warning;
    if (file->hasChanged())
        throw Error(Text::tr("It changed while it was being read. Open it again."));
    return source;
}

} // namespace

SourceModel readOnnx(const QString& path, const Progress& progress) {
    try {
        return readFile(std::make_shared<const DataFile>(path), progress);
    } catch (const Error& error) {
        throw Error(Text::tr("Cannot open %1. %2"), path, error.message());
    }
}

void warnOfNewerOpsets(SourceModel& source) {
    for (const auto& [domain, newest] : newestOpsets()) {
        const auto imported = source.model.opsets.find(domain);
        if (imported != source.model.opsets.end() && imported->second > newest)
            source.warnings << fill(Text::tr("The model uses opset %1 of `%2`, but the newest that Opscope knows is "
                                             "%3. Its operators are read as they were then."),
                                    imported->second, domain.empty() ? "ai.onnx" : domain, newest);
    }
}

} // namespace opscope
