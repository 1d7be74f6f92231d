#include "report/report.h"

#include <QLocale>

#include <algorithm>

namespace opscope::report {

Phrase plain(const QString& text) {
    return {{{text}}};
}

Phrase code(const QString& text) {
    return text.isEmpty() ? Phrase() : Phrase{{{text, Span::Style::Code}}};
}

Phrase strong(const QString& text) {
    return text.isEmpty() ? Phrase() : Phrase{{{text, Span::Style::Strong}}};
}

Phrase prose(const QString& sentence) {
    const QStringList parts = sentence.split('`');
    if (parts.size() % 2 == 0) // A name holds a backtick of its own, so the pairs cannot be told.
        return plain(sentence);
    Phrase phrase;
    for (qsizetype index = 0; index < parts.size(); ++index) {
        const bool isValue = index % 2 == 1;
        if (!parts[index].isEmpty())
            phrase.spans.push_back({parts[index], isValue ? Span::Style::Code : Span::Style::Plain});
        else if (isValue)
            phrase.spans.push_back({"``"});
    }
    return phrase;
}

Phrase label(Status status) {
    return {{{statusText(status)}}, status};
}

Phrase number(int64_t value) {
    static const QLocale english(QLocale::English);
    return plain(english.toString(static_cast<qlonglong>(value)));
}

Phrase operator+(Phrase first, const Phrase& second) {
    first.spans.insert(first.spans.end(), second.spans.begin(), second.spans.end());
    return first;
}

void Facts::dropBlanks() {
    std::erase_if(
        rows, [](const auto& row) { return std::ranges::all_of(row.second.spans, &QString::isEmpty, &Span::text); });
}

void Table::dropColumn(size_t column) {
    columns.erase(columns.begin() + column);
    for (std::vector<Phrase>& row : rows)
        row.erase(row.begin() + column);
}

void Report::addSection(const QString& heading, Table table) {
    if (table.rows.empty())
        return;
    add(Heading{heading});
    add(std::move(table));
}

QString tallyText(const Tally& tally) {
    QStringList parts;
    for (const auto& [status, count] : tally.counts)
        parts << QString::number(count) + ' ' + statusText(status);
    return parts.join(Text::tr(", ", "Between the parts of a summary"));
}

} // namespace opscope::report
