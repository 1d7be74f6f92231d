#include "jobs/editing/typed_edits.h"

#include "base/error.h"
#include "ops/schema/catalogue.h"

#include <QRegularExpression>

#include <array>
#include <charconv>

namespace opscope {
namespace {

QString typedText(int64_t number) {
    return toText(number);
}

/// The shortest that reads back as the same number.
QString typedText(float number) {
    std::array<char, 32> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    return QString::fromLatin1(digits.data(), end - digits.data());
}

QString typedText(const std::string& text) {
    return toText(text);
}

template <typename Item>
constexpr bool isTypedItem =
    std::same_as<Item, int64_t> || std::same_as<Item, float> || std::same_as<Item, std::string>;

/// Nothing for a kind that cannot be typed.
std::optional<QString> typedValue(const AttributeValue& value) {
    const auto write = []<typename Kind>(const Kind& own) -> std::optional<QString> {
        if constexpr (isTypedItem<Kind>) {
            return typedText(own);
        } else if constexpr (requires { requires isTypedItem<typename Kind::value_type>; }) {
            QStringList items;
            for (const auto& item : own)
                items << typedText(item);
            return items.isEmpty() ? "[]" : items.join(", ");
        } else {
            return std::nullopt;
        }
    };
    return std::visit(write, value);
}

AttributeValue kindNamed(const std::string& type) {
    const std::map<std::string, AttributeValue> kinds = {{"INT", int64_t()},
                                                         {"FLOAT", 0.0F},
                                                         {"STRING", std::string()},
                                                         {"INTS", Dims()},
                                                         {"FLOATS", std::vector<float>()},
                                                         {"STRINGS", std::vector<std::string>()}};
    return kinds.contains(type) ? kinds.at(type) : AttributeValue();
}

QStringList listedItems(const QString& text, bool splitsAtSpaces) {
    static const QRegularExpression brackets(R"(^\s*[\[(]|[\])]\s*$)");
    static const QRegularExpression commas(R"(\s*[,，]\s*)");
    static const QRegularExpression gaps(R"([\s,，×]+|(?<=\d)[xX](?=\d))");
    return QString(text).remove(brackets).trimmed().split(splitsAtSpaces ? gaps : commas, Qt::SkipEmptyParts);
}

void readTyped(const QString& text, const std::string& name, int64_t& number) {
    const bool isTruth = text.toLower() == "true" || text.toLower() == "false";
    bool isRead = isTruth;
    number = isTruth ? int64_t{text.toLower() == "true"} : text.toLongLong(&isRead);
    if (!isRead)
        throw Error(Text::tr("`%1` takes whole numbers, and `%2` is none."), name, text);
}

void readTyped(const QString& text, const std::string& name, float& number) {
    bool isRead = false;
    number = text.toFloat(&isRead);
    if (!isRead)
        throw Error(Text::tr("`%1` takes numbers such as 0.5 or 1e-5, and `%2` is none."), name, text);
}

void readTyped(const QString& text, const std::string& /*name*/, std::string& value) {
    static const QRegularExpression quoted(R"(^(['"])(.*)\1$)");
    const QRegularExpressionMatch parts = quoted.match(text);
    value = (parts.hasMatch() ? parts.captured(2) : text).toStdString();
}

} // namespace

std::vector<TypedAttribute> typedAttributesOf(const Node& node) {
    const OperatorSchema* schema = findSchema(node);
    std::vector<TypedAttribute> all;
    for (const Attribute& own : node.attributes) {
        if (const std::optional<QString> text = typedValue(own.value))
            all.push_back({own.name, own.value, *text});
    }
    for (const SchemaAttribute& known : schema ? std::span(schema->attributes) : std::span<const SchemaAttribute>()) {
        if (const AttributeValue kind = kindNamed(known.type); !node.attribute(known.name) && typedValue(kind))
            all.push_back({known.name, kind});
        if (const auto listed = std::ranges::find(all, known.name, &TypedAttribute::name); listed != all.end()) {
            listed->otherwise = typedValue(known.defaultValue).value_or(QString());
            listed->description = toText(known.description).simplified();
            listed->isRequired = known.required;
        }
    }
    return all;
}

AttributeValue parseAttribute(const QString& text, const TypedAttribute& attribute) {
    if (text.trimmed().isEmpty()) {
        if (attribute.isRequired)
            throw Error(Text::tr("The operator needs a value for `%1`."), attribute.name);
        return {};
    }
    const auto read = [&]<typename Kind>(const Kind&) -> AttributeValue {
        Kind value{};
        if constexpr (isTypedItem<Kind>) {
            readTyped(text.trimmed(), attribute.name, value);
        } else if constexpr (requires { requires isTypedItem<typename Kind::value_type>; }) {
            for (const QString& item : listedItems(text, !std::same_as<Kind, std::vector<std::string>>))
                readTyped(item, attribute.name, value.emplace_back());
        }
        return value;
    };
    return std::visit(read, attribute.kind);
}

Dim parseOpenSize(const QString& text) {
    const QString typed = text.trimmed();
    if (typed == "?" || typed == "-1" || typed == "None")
        return {};
    if (const int size = typed.toInt(); size > 0)
        return {size};
    if (!isIdentifier(typed.toStdString()))
        throw Error(
            Text::tr("`%1` is no size. Give a whole number above 0, or a name such as `batch` to leave it open."),
            typed);
    return {.symbol = typed.toStdString()};
}

std::vector<Dim> parseOpenShape(const QString& text) {
    std::vector<Dim> shape;
    for (const QString& size : listedItems(text, true))
        shape.push_back(parseOpenSize(size));
    return shape;
}

} // namespace opscope
