#include "ui/inspector/documentation.h"

#include "base/text.h"
#include "ops/schema/catalogue.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>

namespace opscope {
namespace {

QString entry(const std::string& name, const QString& kind, const std::string& description) {
    return fill("**%1** (%2). %3\n\n", name, kind, toText(description).simplified());
}

QString attributeKind(const SchemaAttribute& attribute) {
    QString type = toText(attribute.type).toLower();
    if (attribute.required)
        return fill(Text::tr("%1, required"), type);
    if (std::holds_alternative<std::monostate>(attribute.defaultValue))
        return type;
    return fill(Text::tr("%1, default `%2`"), type, toText(attributeText(attribute.defaultValue)));
}

} // namespace

QString documentationOf(const OperatorSchema& schema) {
    QString text = toText(schema.doc).trimmed() + "\n\n";
    for (const SchemaAttribute& attribute : schema.attributes)
        text += entry(attribute.name, attributeKind(attribute), attribute.description);
    for (const SchemaParameter& input : schema.inputs) {
        const bool isOptional = input.option == SchemaParameter::Option::Optional;
        text +=
            entry(input.name, fill(isOptional ? Text::tr("optional input, %1") : Text::tr("input, %1"), input.typeName),
                  input.description);
    }
    for (const SchemaParameter& output : schema.outputs)
        text += entry(output.name, fill(Text::tr("output, %1"), output.typeName), output.description);
    for (const TypeConstraint& constraint : schema.typeConstraints)
        text += entry(constraint.name, Text::tr("type"),
                      attributeText(constraint.allowedTypes, std::ssize(constraint.allowedTypes)));
    return text;
}

void appendDocumentation(QTextDocument& document, const QString& markdown) {
    static const QRegularExpression link(R"(\[([^\]]+)\]\([^)\s]+\))");
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    cursor.movePosition(QTextCursor::End);
    cursor.insertBlock({}, {});
    const int start = cursor.position();
    cursor.insertMarkdown(QString(markdown).replace(link, "\\1"), QTextDocument::MarkdownNoHTML);
    for (QTextBlock block = document.findBlock(start); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        format.setTopMargin(format.nonBreakableLines() || format.hasProperty(QTextFormat::BlockCodeLanguage) ? 0 : 7);
        format.setNonBreakableLines(false);
        QTextCursor(block).setBlockFormat(format);
    }
    cursor.endEditBlock();
}

} // namespace opscope
