#include "report/change_report.h"

#include "base/printable_json.h"
#include "report/formats.h"

#include <QJsonArray>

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

Report blocksOf(const ChangeReport& changes) {
    Table left{.columns = {{Text::tr("Where")}, {Text::tr("Rule")}, {Text::tr("Found")}, {Text::tr("What to do")}}};
    Table made{.columns = {{Text::tr("Where")}, {Text::tr("Rule")}, {Text::tr("Before")}, {Text::tr("After")}}};
    for (const Change& change : changes.changes) {
        const auto rowWith = [&](const Phrase& last) {
            return std::vector{code(change.where), plain(change.rule), excerpt(change.before), last};
        };
        if (change.needsPerson())
            left.rows.push_back(rowWith(prose(change.attention)));
        if (wasMade(change))
            made.rows.push_back(rowWith(change.after.isEmpty() ? plain(Text::tr("removed")) : excerpt(change.after)));
    }
    Report report{.title = changes.title, .subtitle = changes.subtitle, .blocks = changes.summary};
    report.add(Paragraph{plain(changeCountText(changes.changes))});
    report.addSection(Text::tr("Needs a person"), std::move(left));
    report.addSection(Text::tr("Changes"), std::move(made));
    return report;
}

QJsonObject changesJson(const ChangeReport& report) {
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

QByteArray writeChangeReport(const ChangeReport& report, const QString& format) {
    return format == "json" ? printableJson(QJsonDocument(changesJson(report)))
                            : writerOf(format).write(blocksOf(report));
}

void saveChangeReport(const ChangeReport& report, const QString& path, OutputTransaction output) {
    const QString format = formatOfPath(path, resultFormats());
    output.write({path, format}, writeChangeReport(report, format));
    output.commit();
}

Table ruleCountTable(const std::vector<Change>& changes) {
    std::map<QString, int64_t> counts;
    for (const Change& change : changes) {
        if (!change.needsPerson())
            ++counts[change.rule];
    }
    Table table{.columns = {{Text::tr("Rule")}, {Text::tr("Changes"), true}}};
    std::vector<std::pair<QString, int64_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& each) { return each.second; });
    for (const auto& [rule, count] : sorted)
        table.rows.push_back({plain(rule), number(count)});
    return table;
}

QString changeCountText(const std::vector<Change>& changes) {
    return fill(Text::tr("Changes made: %1. Left for a person: %2."), std::ranges::count_if(changes, wasMade),
                std::ranges::count_if(changes, &Change::needsPerson));
}

} // namespace opscope::report
