#include "onnx/text_forms.h"

#include "base/error.h"
#include "onnx/onnx_text.h"
#include "onnx/proto_parts.h"
#include "onnx/read_limits.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/json/json.h>
#include <google/protobuf/text_format.h>
#include <onnx/defs/parser.h>

#include <algorithm>

namespace opscope {
namespace {

[[noreturn]] void refuse(int64_t line, int64_t column, const QString& words) {
    constexpr qsizetype maxCharacters = 300; // They may quote a whole tensor.
    throw Error(Text::tr("Its text is wrong or cut short at line %1, column %2: %3"), line, column,
                words.left(maxCharacters).simplified());
}

[[noreturn]] void refuseAt(std::string_view text, size_t offset, const QString& words) {
    const std::string_view before = text.substr(0, offset);
    refuse(std::ranges::count(before, '\n') + 1, static_cast<int64_t>(before.size() - before.rfind('\n')), words);
}

/// The place of the quote that ends the string at `at`, or one past the text.
size_t endOfString(std::string_view text, size_t at) {
    ++at;
    while (at < text.size() && text[at] != '"')
        at += text[at] == '\\' ? 2 : 1;
    return at;
}

/// ONNX's parser recurses without a limit.
void requireShallow(std::string_view text) {
    int depth = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"')
            at = endOfString(text, at);
        else if (letter == '#')
            at = std::min(text.find('\n', at), text.size());
        else if (text.substr(at).starts_with("=>"))
            ++at;
        else if (letter == ')' || letter == ']' || letter == '}' || letter == '>')
            --depth;
        else if ((letter == '(' || letter == '[' || letter == '{' || letter == '<') && ++depth > deepestMessages)
            refuseAt(text, at, fill(Text::tr("Brackets are nested more than %1 deep."), deepestMessages));
    }
}

class SyntaxParser : public onnx::OnnxParser {
public:
    using OnnxParser::OnnxParser;

    size_t offset() const { return next_ - start_; }
};

struct FirstComplaint : google::protobuf::io::ErrorCollector {
    int line = 0;
    int column = 0;
    QString words;

    void RecordError(int atLine, int atColumn, absl::string_view message) override {
        if (!words.isEmpty())
            return;
        line = atLine + 1;
        column = atColumn + 1;
        words = toText(std::string(message));
    }
};

void parseSyntax(const std::string& text, onnx::ModelProto& model) {
    // The parser would take it for the end.
    if (const size_t zero = text.find('\0'); zero != std::string::npos)
        refuseAt(text, zero, Text::tr("There is a zero byte."));
    requireShallow(text);
    SyntaxParser parser(text.c_str());
    std::string complaint;
    try {
        complaint = parser.Parse(model).ErrorMessage();
    } catch (const std::logic_error&) { // Of std::stoll and its kin.
        refuseAt(text, parser.offset(), Text::tr("The number is malformed or out of range."));
    }
    // Its last line has the cause; the others give the place, and quote it.
    if (!complaint.empty())
        refuseAt(text, parser.offset(), toText(complaint.substr(complaint.rfind('\n') + 1)));
}

void parseTextproto(const std::string& text, onnx::ModelProto& model) {
    FirstComplaint complaint;
    google::protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&complaint);
    parser.SetRecursionLimit(deepestMessages);
    if (!parser.ParseFromString(text, &model))
        refuse(complaint.line, complaint.column, complaint.words);
}

void parseJson(const std::string& text, onnx::ModelProto& model) {
    const absl::Status status = google::protobuf::json::JsonStringToMessage(text, &model);
    if (status.ok())
        return;
    // The place is only in the words, whose spacing protobuf varies on purpose.
    static const QRegularExpression placed(R"(\(offset (\d+)\) ?: (.*))");
    const QString words = toText(std::string(status.message())).simplified();
    const QRegularExpressionMatch match = placed.match(words);
    if (match.hasMatch())
        refuseAt(text, match.captured(1).toULongLong(), match.captured(2));
    refuseAt(text, text.size(), words);
}

using Parser = void (*)(const std::string& text, onnx::ModelProto& model);

std::string firstBytes(const DataFile& file, int64_t count) {
    std::string bytes(std::clamp<int64_t>(file.size(), 0, count), '\0');
    file.read(0, bytes);
    return bytes;
}

/// Without a byte order mark the bytes stay as they are, since ONNX's strings may hold any.
std::string asUtf8(std::string bytes) {
    const std::optional<QStringConverter::Encoding> encoding = QStringConverter::encodingForData(bytes);
    if (encoding)
        bytes = QString(QStringDecoder(*encoding).decode(bytes)).toStdString();
    return bytes;
}

bool isFieldOfModel(const QString& name) {
    const google::protobuf::Descriptor& model = *onnx::ModelProto::descriptor();
    return model.FindFieldByName(name.toStdString()) || model.FindFieldByCamelcaseName(name.toStdString());
}

/// Each form begins with a field of ModelProto, which TensorFlow's text, a profile and a report never do. Only ONNX's
/// syntax may begin with the graph's signature instead. Null for any other file.
Parser parserFor(std::string_view head) {
    static const QRegularExpression comment("#.*");
    static const QRegularExpression start(R"re(^\s*(?:(?<json>\{)\s*"|(?<syntax><)\s*)?(?<field>\w+)"?\s*[:{<])re");
    static const QRegularExpression signature(R"re(^\s*(?:\w+|"[^"]*")\s*\([^;]*\)\s*=>\s*\()re");
    const std::string bytes = asUtf8(std::string(head));
    if (std::ranges::any_of(bytes, [](unsigned char byte) { return byte < '\t'; }))
        return nullptr;
    const QString text = toText(bytes).remove(comment);
    if (const QRegularExpressionMatch match = start.match(text); isFieldOfModel(match.captured("field")))
        return match.hasCaptured("json") ? parseJson : match.hasCaptured("syntax") ? parseSyntax : parseTextproto;
    return signature.match(text).hasMatch() ? parseSyntax : nullptr;
}

} // namespace

bool looksLikeOnnxText(std::string_view head) {
    return parserFor(head) != nullptr;
}

bool isOnnxText(const DataFile& file) {
    return looksLikeOnnxText(firstBytes(file, headBytes));
}

std::string messageOfText(const DataFile& file) {
    if (file.size() > maxTextBytes)
        throw Error(Text::tr("It has %1, but the limit for a graph in text form is %2. Save it in binary form."),
                    bytesText(file.size()), bytesText(maxTextBytes));
    const Parser parse = parserFor(firstBytes(file, headBytes));
    if (!parse)
        throw Error(Text::tr("It changed while it was being read. Open it again."));
    onnx::ModelProto model;
    parse(asUtf8(firstBytes(file, file.size())), model);
    if (const auto bytes = static_cast<int64_t>(model.ByteSizeLong()); bytes > maxMessageBytes)
        throw Error(Text::tr("It has %1, but an ONNX file holds less than 2 GiB. Export it with external data."),
                    bytesText(bytes));
    return model.SerializeAsString();
}

Model parseOnnxText(std::string_view text) {
    onnx::ModelProto proto;
    parseSyntax(std::string(text), proto);
    QStringList warnings;
    return modelFromProto(proto, tensorFromProto, warnings, {});
}

} // namespace opscope
