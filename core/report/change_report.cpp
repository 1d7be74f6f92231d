#include "report/change_report.h"

#include "base/printable_json.h"
#include "base/text.h"
#include "report/formats.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>

namespace opscope::report {
namespace {

bool wasMade(const Change& change) {
    return !change.needsPerson() || !change.after.isEmpty();
}

/// A cell holds one line, and a call in a script may span several.
Phrase excerpt(const QString& text) {
    return code(text.contains('\n') ? text.simplified() : text);
}

Table attentionTable(const std::vector<Change>& changes) {
    Table table{.columns = {{Text::tr("Where")}, {Text::tr("Rule")}, {Text::tr("Found")}, {Text::tr("What to do")}}};
    for (const Change& change : changes) {
        if (change.needsPerson())
            table.rows.push_back(
                {code(change.where), plain(change.rule), excerpt(change.before), prose(change.attention)});
    }
    return table;
}

Table changeTable(const std::vector<Change>& changes) {
    Table table{.columns = {{Text::tr("Where")}, {Text::tr("Rule")}, {Text::tr("Before")}, {Text::tr("After")}}};
    for (const Change& change : changes) {
        if (wasMade(change))
            table.rows.push_back({code(change.where), plain(change.rule), excerpt(change.before),
                                  change.after.isEmpty() ? plain(Text::tr("removed")) : excerpt(change.after)});
    }
    return table;
}

Report blocksOf(const ChangeReport& changes) {
    Report report{.title = changes.title, .subtitle = changes.subtitle, .blocks = changes.summary};
    report.add(Paragraph{plain(changeCountText(changes.changes))});
    const auto addTable = [&](const QString& heading, Table table) {
        if (table.rows.empty())
            return;
        report.add(Heading{heading});
        report.add(std::move(table));
    };
    addTable(Text::tr("Needs a person"), attentionTable(changes.changes));
    addTable(Text::tr("Changes"), changeTable(changes.changes));
    return report;
}

QJsonObject jsonOf(const ChangeReport& report) {
    QJsonArray changes;
    for (const Change& change : report.changes)
        changes.append(QJsonObject{{"where", change.where},
                                   {"rule", change.rule},
                                   {"before", change.before},
                                   {"after", change.after},
                                   {"needs_person", change.needsPerson()},
                                   {"attention", change.attention}});
    QJsonObject json = report.facts;
    json["changes"] = changes;
    return json;
}

} // namespace

QStringList changeFormats() {
    return reportFormats() << "json";
}

QByteArray writeChangeReport(const ChangeReport& report, const QString& format) {
    return format == "json" ? printableJson(QJsonDocument(jsonOf(report))) : writerOf(format).write(blocksOf(report));
}

void saveChangeReport(const ChangeReport& report, const QString& path, OutputTransaction output) {
    const QString format = formatOfPath(path, changeFormats());
    output.write({path, format}, writeChangeReport(report, format));
    output.commit();
}

QString changeCountText(const std::vector<Change>& changes) {
    return fill(Text::tr("Changes made: %1. Left for a person: %2."), std::ranges::count_if(changes, wasMade),
                std::ranges::count_if(changes, &Change::needsPerson));
}

} // namespace opscope::report
