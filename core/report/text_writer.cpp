// A report as plain text, for a terminal or a log.
#include "report/formats.h"

#include <algorithm>

namespace opscope::report {
namespace {

/// A cell wider than this pushes its neighbours aside instead of widening every row.
constexpr qsizetype widestColumn = 48;

/// A value inside a sentence keeps its backticks; one that stands alone needs none.
QString textOf(const Phrase& phrase) {
    QString text;
    for (const Span& span : phrase.spans)
        text += span.style == Span::Style::Code && phrase.spans.size() > 1 ? '`' + span.text + '`' : span.text;
    return printable(text);
}

QString textLines(const char* lead, const std::vector<Phrase>& lines) {
    QString text;
    for (const Phrase& line : lines)
        text += lead + textOf(line) + '\n';
    return text;
}

/// Chinese characters and their punctuation take two cells of a terminal. `wcwidth` would need an installed locale.
bool isWide(QChar character) {
    const char16_t code = character.unicode();
    return (code >= 0x2E80 && code <= 0x9FFF) || (code >= 0xFF01 && code <= 0xFF60);
}

qsizetype widthOf(const QString& text) {
    return text.size() + std::ranges::count_if(text, isWide);
}

QString underlined(const QString& text, QChar line) {
    const QString shown = printable(text);
    return shown + '\n' + QString(widthOf(shown), line) + '\n';
}

QString aligned(const std::vector<Column>& columns, const std::vector<QStringList>& rows) {
    std::vector<qsizetype> widths(columns.size());
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::clamp(widthOf(row[column]), widths[column], widestColumn);
    }
    QString text;
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            const QString padding(std::max<qsizetype>(widths[column] - widthOf(row[column]), 0), ' ');
            text += columns[column].isNumeric ? padding + row[column] : row[column] + padding;
            text += "  ";
        }
        while (text.endsWith(' '))
            text.chop(1);
        text += '\n';
    }
    return text;
}

struct BlockText {
    QString operator()(const Heading& heading) const { return underlined(heading.text, '-'); }
    QString operator()(const Paragraph& paragraph) const { return textOf(paragraph.text) + '\n'; }
    QString operator()(const Tally& tally) const { return tallyText(tally) + '\n'; }
    QString operator()(const Figure&) const { return {}; }
    QString operator()(const Callout& callout) const {
        return textOf(callout.title) + '\n' + textLines("  ", callout.lines);
    }
    QString operator()(const List& list) const { return textLines("- ", list.items); }

    QString operator()(const Facts& facts) const {
        std::vector<QStringList> rows;
        rows.reserve(facts.rows.size());
        for (const auto& [name, value] : facts.rows)
            rows.push_back({printable(name), textOf(value)});
        return aligned({{}, {}}, rows);
    }

    QString operator()(const Table& table) const {
        std::vector<QStringList> rows(1);
        for (const Column& column : table.columns)
            rows.front() << printable(column.title);
        for (const std::vector<Phrase>& cells : table.rows) {
            QStringList& row = rows.emplace_back();
            for (const Phrase& cell : cells)
                row << textOf(cell);
        }
        return aligned(table.columns, rows);
    }
};

} // namespace

QByteArray writeText(const Report& report) {
    QStringList parts;
    if (!report.title.isEmpty())
        parts << underlined(report.title, '=') + (report.subtitle.isEmpty() ? "" : printable(report.subtitle) + '\n');
    for (const Block& block : report.blocks)
        parts << std::visit(BlockText(), block);
    parts.removeAll(QString());
    return parts.join('\n').toUtf8();
}

} // namespace opscope::report
