#include "report/matrix_writers.h"

#include "base/language.h"
#include "base/printable_json.h"
#include "base/version.h"
#include "render/theme.h"
#include "report/csv.h"
#include "report/formats.h"
#include "report/markup.h"
#include "targets/profile/profile.h"

#include <QJsonArray>
#include <QJsonObject>

#include <ranges>

namespace opscope::report {
namespace {

using State = MatrixCell::State;

auto rowsOfDomain(const Matrix& matrix, const std::string& domain) {
    return matrix.rows | std::views::filter([&domain](const MatrixRow& row) { return row.domain == domain; });
}

QString titleOf(const Matrix& matrix) {
    return fill(Text::tr("Operator support: %1"), matrix.target.name);
}

Facts factsOf(const Matrix& matrix) {
    const Target& target = matrix.target;
    const int64_t opset = matrix.modelOpset("");
    Facts facts{{{Text::tr("Evidence"), plain(evidenceLabel(target))},
                 {Text::tr("Source"), plain(target.source)},
                 {Text::tr("Version"), plain(target.version)},
                 {Text::tr("Date"), plain(target.date)},
                 {Text::tr("Credit"), plain(target.credit)},
                 {Text::tr("The model's opset"), plain(opset > 0 ? toText(opset) : QString())},
                 {"Opscope", plain(toText(opscopeVersion()))}}};
    facts.dropBlanks();
    return facts;
}

QString markdownCell(const MatrixCell& cell) {
    constexpr std::array marks = {"", "", ":small_orange_diamond:", ":small_red_triangle:", "\\*"};
    if (cell.state == State::NotDefined)
        return "-";
    return fill(cell.isNew ? "**%1**%2" : "%1%2", cell.version, marks[static_cast<size_t>(cell.state)]);
}

QString markdownDomain(const Matrix& matrix, const std::string& domain) {
    const int64_t width = matrix.width(domain);
    const QString corner = fill("|**%1**", matrix.isDialect(domain) ? Text::tr("Operator") : Text::tr("ONNX Operator"));
    QString text = fill("\n## %1\n\n%2", domainText(domain), corner);
    for (int64_t opset = 1; opset <= width; ++opset)
        text += fill("|**%1**", matrix.columnText(domain, opset));
    text += corner + "|\n" + QString("|:-:").repeated(width + 2) + "|\n";
    QString notes;
    int noteCount = 0;
    for (const MatrixRow& row : rowsOfDomain(matrix, domain)) {
        text += '|' + toText(row.op);
        for (const MatrixCell& cell : row.cells)
            text += '|' + markdownCell(cell);
        text += fill("|%1|\n", row.op);
        if (!row.footnote.isEmpty())
            notes += fill("%1. %2: %3\n", ++noteCount, row.op, printable(row.footnote));
    }
    return text + '\n' + totalText(matrix.total(domain)) + '\n' + (notes.isEmpty() ? notes : '\n' + notes);
}

QByteArray matrixMarkdown(const Matrix& matrix) {
    QString text =
        fill("\n%1\n\n* %2\n* `-`: %3\n* \\*: %4\n* :small_red_triangle:: %5\n* :small_orange_diamond:: %6\n",
             Text::tr("A cell holds the version of the operator that is in force at that opset."),
             Text::tr("bold: new at that opset"), stateText(State::NotDefined), stateText(State::Deprecated),
             stateText(State::Unsupported), stateText(State::Partial));
    if (matrix.target.dialect)
        text +=
            '\n' +
            Text::tr("A table by version has no opsets: each node states its version. Those of the model are bold.") +
            '\n';
    for (const std::string& domain : matrix.domains())
        text += markdownDomain(matrix, domain);
    return writeMarkdown({.title = titleOf(matrix), .blocks = {factsOf(matrix)}}) + text.toUtf8();
}

// A page of its own, since a table this wide needs the whole window and frozen headers.
constexpr const char* htmlHead = R"(<!DOCTYPE html>
<html lang="%9">
<head>
<meta charset="utf-8">
<title>%1</title>
<style>
body { margin: 1.5rem; font: 14px/1.5 system-ui, sans-serif; color: %2; background: %3; print-color-adjust: exact; }
table { border-spacing: 0; font-size: 13px; }
td, th { padding: .15em .45em; border-bottom: 1px solid %4; text-align: center; white-space: nowrap; }
th { position: sticky; background: %3; }
thead th { top: 0; z-index: 1; }
tbody th { left: 0; text-align: left; font-weight: 500; }
th.model { color: %3; background: %5; }
.partial { %6 }
.unsupported { %7 }
.not, .deprecated { color: %8; }
</style>
</head>
<body>
<h1>%1</h1>
)";

QString htmlDomain(const Matrix& matrix, const std::string& domain) {
    QString html =
        fill("<h2>%1</h2>\n<p>%2</p>\n<table>\n<thead><tr><th>%3</th>", domainText(domain),
             totalText(matrix.total(domain)), matrix.isDialect(domain) ? Text::tr("Version") : Text::tr("Opset"));
    for (int64_t opset = 1; opset <= matrix.width(domain); ++opset)
        html += fill(opset == matrix.modelOpset(domain) ? "<th class=\"model\">%1</th>" : "<th>%1</th>", opset);
    html += "</tr></thead>\n<tbody>\n";
    QString notes;
    int noteCount = 0;
    for (const MatrixRow& row : rowsOfDomain(matrix, domain)) {
        QString name = toText(row.op);
        if (!row.footnote.isEmpty()) {
            const std::string id = domain.empty() ? row.op : domain + '.' + row.op; // Names recur between domains.
            notes += fill("<li id=\"%1\"><b>%2</b>: %3</li>\n", id, row.op, htmlOf(prose(row.footnote)));
            name += fill(" <sup><a href=\"#%1\">%2</a></sup>", id, ++noteCount);
        }
        html += "<tr><th>" + name + "</th>";
        for (const MatrixCell& cell : row.cells)
            html += fill(cell.isNew ? "<td class=\"%1\"><b>%2</b></td>" : "<td class=\"%1\">%2</td>",
                         stateKey(cell.state), cellText(cell));
        html += "</tr>\n";
    }
    return html + "</tbody>\n</table>\n" + (notes.isEmpty() ? notes : "<ol>\n" + notes + "</ol>\n");
}

QByteArray matrixHtml(const Matrix& matrix) {
    const Theme& theme = lightTheme();
    const auto wash = [&](Status status) { return fill("background: %1;", theme.of(status).strong.name() + "55"); };
    QString html = fill(htmlHead, titleOf(matrix).toHtmlEscaped(), theme.text.name(), theme.card.name(),
                        theme.frameFill.name(), theme.selection.name(), wash(Status::Partial),
                        wash(Status::Unsupported), theme.faintText.name(), languageTag());
    QStringList facts;
    for (const auto& [name, value] : factsOf(matrix).rows)
        facts << fill("<b>%1:</b> %2", escapedHtml(name), htmlOf(value));
    QStringList legends;
    for (const std::string& domain : matrix.domains())
        legends << cellLegend(matrix.isDialect(domain)).toHtmlEscaped();
    legends.removeDuplicates();
    html += fill("<p>%1</p>\n<p>%2</p>\n", facts.join("<br>\n"), legends.join("<br>\n"));
    for (const std::string& domain : matrix.domains())
        html += htmlDomain(matrix, domain);
    return (html + "</body>\n</html>\n").toUtf8();
}

/// One line for each defined cell, which a spreadsheet can filter and pivot.
QByteArray matrixCsv(const Matrix& matrix) {
    QByteArray csv = csvLine({"domain", "op", "opset", "since_version", "status", "footnote"});
    for (const MatrixRow& row : matrix.rows) {
        for (int64_t opset = 1; opset <= std::ssize(row.cells); ++opset) {
            if (const MatrixCell cell = row.at(opset); cell.state != State::NotDefined) {
                csv += csvLine({domainText(row.domain), toText(row.op), toText(opset), toText(cell.version),
                                toText(stateKey(cell.state)), cell.state == State::Partial ? row.footnote : QString()});
            }
        }
    }
    return csv;
}

QJsonObject jsonRow(const MatrixRow& row) {
    QJsonArray cells;
    for (int opset = 1; opset <= std::ssize(row.cells); ++opset) {
        const MatrixCell cell = row.at(opset);
        cells.append(QJsonObject{{"opset", opset},
                                 {"since_version", cell.version > 0 ? QJsonValue(cell.version) : QJsonValue()},
                                 {"status", toText(stateKey(cell.state))}});
    }
    return {{"op", toText(row.op)}, {"cells", cells}, {"footnote", row.footnote}, {"nodes", qint64(row.nodes.size())}};
}

QByteArray matrixJson(const Matrix& matrix) {
    QJsonArray domains;
    for (const std::string& domain : matrix.domains()) {
        QJsonArray operators;
        for (const MatrixRow& row : rowsOfDomain(matrix, domain))
            operators.append(jsonRow(row));
        const MatrixTotal total = matrix.total(domain);
        const qint64 modelOpset = matrix.modelOpset(domain);
        domains.append(QJsonObject{{"domain", domainText(domain)},
                                   {"model_opset", modelOpset > 0 ? QJsonValue(modelOpset) : QJsonValue()},
                                   {"operators", operators},
                                   {"total", QJsonObject{{"opset", qint64(total.opset)},
                                                         {"supported", qint64(total.supported)},
                                                         {"partial", qint64(total.partial)},
                                                         {"defined", qint64(total.defined)}}}});
    }
    const Target& target = matrix.target;
    return printableJson(QJsonDocument(QJsonObject{{"target", target.id},
                                                   {"source", target.source},
                                                   {"version", target.version},
                                                   {"date", target.date},
                                                   {"evidence", evidenceKey(target.evidence)},
                                                   {"agreement", agreementJson(target)},
                                                   {"domains", domains}}));
}

} // namespace

QStringList matrixFormats() {
    return {"md", "html", "csv", "json"};
}

QByteArray writeMatrix(const Matrix& matrix, const QString& format) {
    constexpr std::array writers = {matrixMarkdown, matrixHtml, matrixCsv, matrixJson};
    return writers.at(matrixFormats().indexOf(format))(matrix);
}

} // namespace opscope::report
