#include "formats/tflite/file_metadata.h"

#include "base/data_file.h"
#include "base/error.h"
#include "formats/tflite/wire.h"
#include "run/data/zip_archive.h"

#include <QUtf8StringView>

#include <tflite_metadata_generated.h>

namespace opscope::tflite {
namespace {

constexpr size_t maxShownEntries = 256;
constexpr int64_t maxEntryBytes = 256 << 10;
constexpr size_t maxShownBytes = 4096;

bool isPlainText(std::string_view bytes) {
    const auto isControl = [](uint8_t c) { return c < ' ' && c != '\n' && c != '\r' && c != '\t'; };
    return std::ranges::none_of(bytes, isControl) && QUtf8StringView(bytes).isValidUtf8();
}

std::string shownText(const flatbuffers::String* text) {
    return text ? std::string(text->c_str(), std::min<size_t>(text->size(), maxShownBytes)) : std::string();
}

void addEntry(Metadata& metadata, std::string key, std::string text) {
    if (!text.empty() && metadata.size() < maxShownEntries)
        metadata.emplace_back(std::move(key), std::move(text));
}

template <typename Root>
const Root* verifiedRoot(const Bytes& bytes) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    return flatbuffers::Verifier(data, bytes.size()).VerifyBuffer<Root>(nullptr) ? flatbuffers::GetRoot<Root>(data)
                                                                                 : nullptr;
}

void addPort(Metadata& metadata, const std::string& key, const about::Port& port) {
    constexpr int64_t maxChannels = 16;
    if (metadata.size() >= maxShownEntries)
        return;
    QStringList parts = {toText(shownText(port.name())), toText(shownText(port.description()))};
    for (int64_t i = 0; i < std::min(lengthOf(port.steps()), maxChannels); ++i) {
        const about::Normalization* step = port.steps()->Get(i)->processing_as_Normalization();
        if (step && std::max(lengthOf(step->mean()), lengthOf(step->deviation())) <= maxChannels)
            parts << fill(Text::tr("mean %1; deviation %2"), attributeText(numbersOf<float>(step->mean())),
                          attributeText(numbersOf<float>(step->deviation())));
    }
    parts.removeAll(QString());
    addEntry(metadata, key, parts.join('\n').toStdString());
}

void addCard(Metadata& metadata, const std::string& entry, const about::Card& card) {
    addEntry(metadata, entry + ": name", shownText(card.name()));
    addEntry(metadata, entry + ": description", shownText(card.description()));
    addEntry(metadata, entry + ": version", shownText(card.version()));
    addEntry(metadata, entry + ": author", shownText(card.author()));
    addEntry(metadata, entry + ": license", shownText(card.license()));
    if (lengthOf(card.subgraphs()) == 0)
        return;
    const about::Ports& ports = *card.subgraphs()->Get(0);
    for (const auto& [side, list] : {std::pair{": input ", ports.inputs()}, {": output ", ports.outputs()}}) {
        for (int64_t i = 0; i < lengthOf(list); ++i)
            addPort(metadata, entry + side + std::to_string(i), *list->Get(i));
    }
}

void describeEntry(Model& model, const std::string& name, const Tensor& stored) {
    const Bytes bytes = stored.byteSize() <= maxEntryBytes ? stored.bytes() : Bytes();
    const std::string text = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    const bool isText = !text.empty() && text.size() <= maxShownBytes && isPlainText(text);
    addEntry(model.metadata, name, isText ? text : bytesText(stored.byteSize()).toStdString());
    if (const auto* card = name == "TFLITE_METADATA" ? verifiedRoot<about::Card>(bytes) : nullptr)
        addCard(model.metadata, name, *card);
    const auto* conversion = name == "CONVERSION_METADATA" ? verifiedRoot<about::Conversion>(bytes) : nullptr;
    if (conversion && conversion->environment() && lengthOf(conversion->environment()->tensorflow_version()) > 0) {
        model.producer = "TensorFlow";
        model.producerVersion = shownText(conversion->environment()->tensorflow_version());
    }
}

/// The first few lines of an entry that is text, such as a list of labels.
std::string openingOf(const ZipArchive& archive, size_t index) {
    constexpr qsizetype shownLines = 5;
    std::string head(std::clamp<int64_t>(archive.entries()[index].size, 0, 256), '\0');
    archive.open(index).read(0, head);
    head.resize(head.rfind('\n') + 1);
    if (head.empty() || !isPlainText(head))
        return {};
    const QStringList lines = toText(head).remove('\r').trimmed().split('\n');
    return ": " + lines.mid(0, shownLines).join(", ").toStdString() + (lines.size() > shownLines ? ", …" : "");
}

void describeArchive(Model& model) {
    try {
        const ZipArchive archive(model.files.front()->path());
        for (size_t i = 0; i < archive.entries().size() && model.metadata.size() < maxShownEntries; ++i)
            addEntry(model.metadata, "attached: " + archive.entries()[i].name,
                     bytesText(archive.entries()[i].size).toStdString() + openingOf(archive, i));
    } catch (const Error&) {
        return; // Most files have none.
    }
}

} // namespace

void describeMetadata(Model& model, const FileFacts& facts) {
    for (const auto& [name, stored] : facts.metadata) {
        if (model.metadata.size() < maxShownEntries)
            describeEntry(model, name, stored);
    }
    describeArchive(model);
}

} // namespace opscope::tflite
