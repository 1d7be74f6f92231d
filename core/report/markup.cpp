#include "report/markup.h"

namespace opscope::report {
namespace {

QString elementHtml(const char* tag, const QString& content) {
    return fill("<%1>%2</%1>", tag, content);
}

QString cellHtml(const char* tag, const Column& column, const QString& content) {
    return fill("<%1 align=\"%2\">%3</%1>", tag, column.isNumeric ? "right" : "left", content);
}

struct BlockHtml {
    QString operator()(const Heading& heading) const { return elementHtml("h2", escapedHtml(heading.text)) + '\n'; }
    QString operator()(const Paragraph& paragraph) const { return elementHtml("p", htmlOf(paragraph.text)) + '\n'; }
    QString operator()(const Figure&) const { return {}; }

    QString operator()(const List& list) const {
        QString items;
        for (const Phrase& item : list.items)
            items += elementHtml("li", htmlOf(item)) + '\n';
        return elementHtml("ul", items) + '\n';
    }

    QString operator()(const Facts& facts) const {
        QString rows;
        for (const auto& [name, value] : facts.rows)
            rows += fill("<tr><td class=\"name\">%1</td><td>%2</td></tr>\n", escapedHtml(name), htmlOf(value));
        return "<table class=\"facts\" cellspacing=\"0\">\n" + rows + "</table>\n";
    }

    QString operator()(const Table& table) const {
        QString html = "<table class=\"data\" width=\"100%\" cellspacing=\"0\">\n<thead><tr>";
        for (const Column& column : table.columns)
            html += cellHtml("th", column, escapedHtml(column.title));
        html += "</tr></thead>\n";
        for (const std::vector<Phrase>& row : table.rows) {
            html += "<tr>";
            for (size_t column = 0; column < row.size(); ++column)
                html += cellHtml("td", table.columns[column], htmlOf(row[column]));
            html += "</tr>\n";
        }
        return html + "</table>\n";
    }

    QString operator()(const Callout& callout) const { return htmlOf(callout, {}); }

    QString operator()(const Tally& tally) const {
        QStringList parts;
        for (const auto& [status, count] : tally.counts) {
            if (count > 0)
                parts << htmlOf(number(count)) + "&nbsp;" + htmlOf(label(status));
        }
        return "<p class=\"legend\">" + parts.join(" &nbsp; ") + "</p>\n";
    }
};

} // namespace

QString escapedHtml(const QString& text) {
    return printable(text).toHtmlEscaped();
}

QString classOf(Status status) {
    return toText(statusKey(status));
}

QString htmlOf(const Phrase& phrase, const NodeAddresses& addressOf) {
    QString html;
    for (const Span& span : phrase.spans) {
        QString text = escapedHtml(span.text);
        if (const QString address = addressOf && span.node.isValid() ? addressOf(span.node) : ""; !address.isEmpty())
            text = fill("<a href=\"%1\">%2</a>", address, text);
        if (span.style == Span::Style::Plain)
            html += text;
        else
            html += elementHtml(span.style == Span::Style::Code ? "code" : "b", text);
    }
    // Qt's rich text has no padding inside a line.
    return phrase.status ? fill("<span class=\"label %1\">&nbsp;%2&nbsp;</span>", classOf(*phrase.status), html) : html;
}

QString htmlOf(const Callout& callout, const NodeAddresses& addressOf) {
    QString html = elementHtml("h3", htmlOf(callout.title));
    for (const Phrase& line : callout.lines)
        html += elementHtml("p", htmlOf(line, addressOf));
    return html;
}

QString htmlOf(const Block& block) {
    return std::visit(BlockHtml(), block);
}

QString titleHtml(const Report& report) {
    return fill("<h1>%1</h1>\n<p class=\"subtitle\">%2</p>\n", escapedHtml(report.title), escapedHtml(report.subtitle));
}

} // namespace opscope::report
