// A report as GitHub-flavoured Markdown, for an issue or a pull request.
#include "report/formats.h"

namespace opscope::report {
namespace {

QString escaped(const QString& text) {
    QString result;
    for (const QChar character : printable(text)) {
        if (character == '<')
            result += "&lt;"; // Not every renderer takes a backslash here.
        else if (character == '&')
            result += "&amp;";
        else if (QStringView(u"\\`*_[]>|~#$").contains(character))
            result += QChar('\\') + QString(character);
        else
            result += character;
    }
    return result;
}

/// Nothing can be escaped between backticks, so a name that needs it is written as ordinary text.
QString codeSpan(const QString& text) {
    const QString shown = printable(text);
    const bool isSafe = !shown.contains('`') && !shown.contains('|') && !shown.contains('<');
    return isSafe ? '`' + shown + '`' : escaped(text);
}

QString markdownOf(const Phrase& phrase) {
    QString text;
    for (const Span& span : phrase.spans) {
        if (span.style == Span::Style::Code)
            text += codeSpan(span.text);
        else if (span.style == Span::Style::Strong)
            text += "**" + escaped(span.text) + "**";
        else
            text += escaped(span.text);
    }
    return text;
}

QString markdownLines(const char* lead, const std::vector<Phrase>& lines) {
    QString text;
    for (const Phrase& line : lines)
        text += lead + markdownOf(line) + '\n';
    return text;
}

QString tableRow(const QStringList& cells) {
    return "| " + cells.join(" | ") + " |\n";
}

struct BlockMarkdown {
    QString operator()(const Heading& heading) const { return "## " + escaped(heading.text) + '\n'; }
    QString operator()(const Paragraph& paragraph) const { return markdownOf(paragraph.text) + '\n'; }
    QString operator()(const Tally& tally) const { return tallyText(tally) + '\n'; }
    QString operator()(const Figure&) const { return {}; }
    QString operator()(const List& list) const { return markdownLines("- ", list.items); }

    QString operator()(const Callout& callout) const {
        return "> **" + markdownOf(callout.title) + "**\n" + markdownLines(">\n> ", callout.lines);
    }

    QString operator()(const Facts& facts) const {
        QString text;
        for (const auto& [name, value] : facts.rows)
            text += "- " + (name.isEmpty() ? "" : "**" + escaped(name) + ":** ") + markdownOf(value) + '\n';
        return text;
    }

    QString operator()(const Table& table) const {
        QStringList titles;
        QStringList rules;
        for (const Column& column : table.columns) {
            titles << escaped(column.title);
            rules << (column.isNumeric ? "---:" : "---");
        }
        QString text = tableRow(titles) + tableRow(rules);
        for (const std::vector<Phrase>& row : table.rows) {
            QStringList cells;
            for (const Phrase& cell : row)
                cells << markdownOf(cell);
            text += tableRow(cells);
        }
        return text;
    }
};

} // namespace

QByteArray writeMarkdown(const Report& report) {
    QStringList parts;
    if (!report.title.isEmpty())
        parts << "# " + escaped(report.title) + '\n';
    if (!report.subtitle.isEmpty())
        parts << escaped(report.subtitle) + '\n';
    for (const Block& block : report.blocks)
        parts << std::visit(BlockMarkdown(), block);
    parts.removeAll(QString());
    return parts.join('\n').toUtf8();
}

} // namespace opscope::report
