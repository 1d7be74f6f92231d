#include "onnx/text_forms.h"

#include "base/error.h"
#include "onnx/read_limits.h"
#include "onnx/text_parsers.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>

namespace opscope {
namespace {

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

} // namespace opscope
