#include "ui/common/markup.h"

#include "base/printable.h"

#include <QLabel>
#include <QRegularExpression>

namespace opscope {

QString messageHtml(const QString& message) {
    static const QRegularExpression quoted("`([^`]+)`");
    return printableLines(message).toHtmlEscaped().replace(quoted, "<code>\\1</code>").replace('\n', "<br>");
}

QString plainToolTip(const QString& text) {
    constexpr qsizetype maxCharacters = 2000;
    return text.isEmpty() ? text : "<qt>" + messageHtml(text.left(maxCharacters)) + "</qt>";
}

QString withoutMnemonics(QString text) {
    text = printable(text);
    return text.replace('&', "&&");
}

QString withoutMenuMarks(QString text) {
    static const QRegularExpression marks(R"(\(&\w\)|[&…])"); // Chinese has its mnemonic in brackets.
    return text.remove(marks);
}

QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(printableLines(text));
    return label;
}

QLabel* hintLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    label->setWordWrap(true);
    return label;
}

} // namespace opscope
