#include "fuzz/mutation.h"

#include <QList>
#include <QRegularExpression>

#include <array>
#include <cstring>
#include <limits>
#include <optional>

namespace opscope::fuzz {
namespace {

using Random = std::mt19937;

qsizetype below(Random& random, qsizetype count) {
    return static_cast<qsizetype>(random() % count);
}

/// A small number, or one beside a power of two.
int64_t edgeNumber(Random& random) {
    if (below(random, 2) == 0)
        return below(random, 14) - 3;
    const uint64_t number = (uint64_t{1} << below(random, 64)) + below(random, 3) - 1;
    return static_cast<int64_t>(below(random, 4) == 0 ? -number : number);
}

float edgeFloat(Random& random) {
    using Limits = std::numeric_limits<float>;
    constexpr std::array edges = {
        0.0F, 0.3F, 1.5F, 1e-40F, 1e-9F, Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
    const float number =
        below(random, 3) == 0 ? static_cast<float>(edgeNumber(random)) : edges[below(random, std::ssize(edges))];
    return below(random, 4) == 0 ? -number : number;
}

template <typename Number>
void overwrite(QByteArray& bytes, Number number, Random& random) {
    if (const qsizetype places = bytes.size() / sizeof(number); places > 0)
        std::memcpy(bytes.data() + below(random, places) * sizeof(number), &number, sizeof(number));
}

QByteArray mutatedBinary(QByteArray bytes, Random& random) {
    const qsizetype kind = below(random, 4);
    if (kind == 0)
        overwrite(bytes, static_cast<int8_t>(edgeNumber(random)), random);
    else if (kind == 1)
        overwrite(bytes, static_cast<int32_t>(edgeNumber(random)), random);
    else if (kind == 2)
        overwrite(bytes, edgeNumber(random), random);
    else
        overwrite(bytes, edgeFloat(random), random);
    return bytes;
}

QByteArray mutatedText(QByteArray text, Random& random) {
    static const QRegularExpression numbers(R"(-?\b\d+(\.\d+)?\b)");
    static const QRegularExpression parts(R"(\w+|[^\w\s])");
    const bool setsNumber = below(random, 2) == 0;
    QList<QRegularExpressionMatch> matches;
    for (const QRegularExpressionMatch& match : (setsNumber ? numbers : parts).globalMatch(QString::fromLatin1(text)))
        matches << match;
    if (matches.isEmpty())
        return text;
    const QRegularExpressionMatch& chosen = matches[below(random, matches.size())];
    QByteArray other;
    if (setsNumber)
        other = below(random, 4) == 0 ? QByteArray::number(edgeFloat(random))
                                      : QByteArray::number(static_cast<qint64>(edgeNumber(random)));
    else if (below(random, 4) != 0)
        other = matches[below(random, matches.size())].captured().toLatin1();
    return text.replace(chosen.capturedStart(), chosen.capturedLength(), other);
}

enum WireType { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

struct Field {
    uint64_t tag = 0;
    QByteArray content;
    std::vector<Field> fields; ///< In place of the content, if that reads as a message.

    int wireType() const { return static_cast<int>(tag & 7); }
};

QByteArray varint(uint64_t number) {
    const auto low = static_cast<char>(number & 0x7F);
    return number < 0x80 ? QByteArray(1, low) : static_cast<char>(low | 0x80) + varint(number >> 7);
}

std::optional<uint64_t> takeVarint(std::string_view& bytes) {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        const auto byte = static_cast<uint8_t>(bytes.front());
        bytes.remove_prefix(1);
        number |= static_cast<uint64_t>(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    return std::nullopt;
}

std::optional<std::string_view> takeContent(std::string_view& bytes, int wireType) {
    const std::string_view start = bytes;
    if (wireType == Varint)
        return takeVarint(bytes) ? std::optional(start.substr(0, start.size() - bytes.size())) : std::nullopt;
    std::optional<uint64_t> size;
    if (wireType == Delimited)
        size = takeVarint(bytes);
    else if (wireType == Fixed32 || wireType == Fixed64)
        size = wireType == Fixed32 ? 4 : 8;
    if (!size || *size > bytes.size())
        return std::nullopt;
    const std::string_view content = bytes.substr(0, *size);
    bytes.remove_prefix(*size);
    return content;
}

/// Without a schema, whatever parses counts as a message. Empty if it does not.
std::vector<Field> fieldsOf(std::string_view bytes, int depth = 0) {
    constexpr int deepest = 32;
    std::vector<Field> fields;
    while (!bytes.empty() && depth < deepest) {
        Field& field = fields.emplace_back(Field{takeVarint(bytes).value_or(0)});
        const std::optional<std::string_view> content = takeContent(bytes, field.wireType());
        if (field.tag < 8 || !content)
            return {};
        field.content = QByteArrayView(*content).toByteArray();
        if (field.wireType() == Delimited)
            field.fields = fieldsOf(*content, depth + 1);
    }
    return fields;
}

QByteArray serialized(const std::vector<Field>& fields) {
    QByteArray bytes;
    for (const Field& field : fields) {
        const QByteArray content = field.fields.empty() ? field.content : serialized(field.fields);
        bytes += varint(field.tag) + (field.wireType() == Delimited ? varint(content.size()) : QByteArray()) + content;
    }
    return bytes;
}

struct Place {
    std::vector<Field>* message = nullptr;
    qsizetype index = 0;

    Field& field() const { return (*message)[index]; }
};

void listPlaces(std::vector<Field>& message, std::vector<Place>& places) {
    for (qsizetype index = 0; index < std::ssize(message); ++index) {
        places.push_back({&message, index});
        listPlaces(message[index].fields, places);
    }
}

void mutateFields(std::vector<Field>& message, Random& random) {
    std::vector<Place> places;
    listPlaces(message, places);
    const Place place = places[below(random, std::ssize(places))];
    Field& field = place.field();
    const qsizetype kind = below(random, 8);
    if (kind == 0) {
        place.message->erase(place.message->begin() + place.index);
    } else if (kind == 1) {
        place.message->insert(place.message->begin() + place.index, below(random, 8) == 0 ? 60 : 1, Field(field));
    } else if (field.wireType() == Varint) {
        field.content = varint(edgeNumber(random));
    } else if (kind < 5 && field.fields.empty()) {
        field.content = mutatedBinary(field.content, random);
    } else {
        // A name for a name rewires the graph.
        std::erase_if(places, [&](const Place& other) {
            return other.field().tag != field.tag || other.field().fields.empty() != field.fields.empty();
        });
        field = Field(places[below(random, std::ssize(places))].field());
    }
}

} // namespace

QByteArray mutated(const QByteArray& file, Encoding encoding, std::mt19937& random) {
    if (encoding == Encoding::Binary)
        return mutatedBinary(file, random);
    std::vector<Field> message;
    if (encoding == Encoding::Protobuf)
        message = fieldsOf({file.data(), static_cast<size_t>(file.size())});
    if (message.empty())
        return mutatedText(file, random);
    mutateFields(message, random);
    return serialized(message);
}

} // namespace opscope::fuzz
