#include "report/markup.h"

#include "base/text.h"

namespace opscope::report {
namespace {

QString element(const char* tag, const QString& content) {
    return fill("<%1>%2</%1>", tag, content);
}

QString cell(const char* tag, const Column& column, const QString& content) {
    return fill("<%1 align=\"%2\">%3</%1>", tag, column.isNumeric ? "right" : "left", content);
}

} // namespace

QString escapedHtml(const QString& text) {
    return printable(text).toHtmlEscaped();
}

QString classOf(Status status) {
    return toText(statusKey(status));
}

QString htmlOf(const Phrase& phrase) {
    QString html;
    for (const Span& span : phrase.spans) {
        const QString text = escapedHtml(span.text);
        if (span.style == Span::Style::Plain)
            html += text;
        else
            html += element(span.style == Span::Style::Code ? "code" : "b", text);
    }
    // Qt's rich text has no padding inside a line.
    return phrase.status ? fill("<span class=\"label %1\">&nbsp;%2&nbsp;</span>", classOf(*phrase.status), html) : html;
}

QString htmlOf(const Heading& heading) {
    return element("h2", escapedHtml(heading.text)) + '\n';
}

QString htmlOf(const Paragraph& paragraph) {
    return element("p", htmlOf(paragraph.text)) + '\n';
}

QString htmlOf(const List& list) {
    QString items;
    for (const Phrase& item : list.items)
        items += element("li", htmlOf(item)) + '\n';
    return element("ul", items) + '\n';
}

QString htmlOf(const Facts& facts) {
    QString rows;
    for (const auto& [name, value] : facts.rows)
        rows += fill("<tr><td class=\"name\">%1</td><td>%2</td></tr>\n", escapedHtml(name), htmlOf(value));
    return "<table class=\"facts\" cellspacing=\"0\">\n" + rows + "</table>\n";
}

QString htmlOf(const Table& table) {
    QString html = "<table class=\"data\" width=\"100%\" cellspacing=\"0\">\n<thead><tr>";
    for (const Column& column : table.columns)
        html += cell("th", column, escapedHtml(column.title));
    html += "</tr></thead>\n";
    for (const std::vector<Phrase>& row : table.rows) {
        html += "<tr>";
        for (size_t column = 0; column < row.size(); ++column)
            html += cell("td", table.columns[column], htmlOf(row[column]));
        html += "</tr>\n";
    }
    return html + "</table>\n";
}

QString calloutContent(const Callout& callout) {
    QString html = element("h3", htmlOf(callout.title));
    for (const Phrase& line : callout.lines)
        html += element("p", htmlOf(line));
    return html;
}

QString tallyLegend(const Tally& tally) {
    QStringList parts;
    for (const auto& [status, count] : tally.counts) {
        if (count > 0)
            parts << htmlOf(number(count)) + "&nbsp;" + htmlOf(label(status));
    }
    return "<p class=\"legend\">" + parts.join(" &nbsp; ") + "</p>\n";
}

QString titleHtml(const Report& report) {
    return fill("<h1>%1</h1>\n<p class=\"subtitle\">%2</p>\n", escapedHtml(report.title), escapedHtml(report.subtitle));
}

} // namespace opscope::report
