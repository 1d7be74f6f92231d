#include "onnx/text_parsers.h"

#include "base/error.h"
#include "onnx/read_limits.h"

#include <QRegularExpression>

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/json/json.h>
#include <google/protobuf/text_format.h>
#include <onnx/defs/parser.h>

#include <algorithm>

namespace opscope {
namespace {

/// A subgraph lies up to three brackets below its holder, and the innermost has types and tensors in it.
constexpr int deepestBrackets = 3 * deepestNesting + 32;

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
        else if ((letter == '(' || letter == '[' || letter == '{' || letter == '<') && ++depth > deepestBrackets)
            refuseAt(text, at, fill(Text::tr("Brackets are nested more than %1 deep."), deepestBrackets));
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

} // namespace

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
    parser.SetRecursionLimit(deepestBrackets);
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

} // namespace opscope
