#include "jobs/change_groups.h"

#include "targets/causes.h"

#include <algorithm>

namespace opscope {
namespace {

/// From what is said of each problem and refused node to what is said of its whole cause.
std::map<QString, QString> textsOfCauses(const FixPlan& plan) {
    std::map<QString, QString> texts;
    if (!plan.fixed || !plan.after)
        return texts;
    for (const CauseGroup& cause : causesOf(*plan.fixed, *plan.after)) {
        const QString text = (cause.reasons().join(' ') + ' ' + cause.diagnostic.remedy()).trimmed();
        for (const Problem* problem : cause.problems)
            texts.try_emplace(problem->text(), text);
        for (const std::vector<const Finding*>* findings : {&cause.findings, &cause.followers}) {
            for (const Finding* finding : *findings)
                texts.try_emplace(finding->verdict.text(), text);
        }
    }
    return texts;
}

} // namespace

QString ChangeGroup::where() const {
    constexpr qsizetype maxNames = 3;
    QStringList names;
    for (const Change* change : changes)
        names << change->where;
    names.removeDuplicates();
    const QString shown = names.mid(0, maxNames).join(", ");
    return names.size() > maxNames ? shown + ' ' + fill(Text::tr("and %1 more"), names.size() - maxNames) : shown;
}

std::vector<ChangeGroup> changeGroupsOf(const FixPlan& plan) {
    const std::map<QString, QString> causes = textsOfCauses(plan);
    std::vector<ChangeGroup> groups;
    std::map<std::pair<QString, QString>, size_t> places;
    for (const Change& change : plan.changes) {
        const auto cause = causes.find(change.attention);
        const QString& attention = cause == causes.end() ? change.attention : cause->second;
        const auto [place, isNew] = places.try_emplace({change.rule, attention}, groups.size());
        if (isNew)
            groups.push_back({.attention = attention});
        groups[place->second].changes.push_back(&change);
    }
    std::ranges::stable_sort(groups, std::greater(), [](const ChangeGroup& group) {
        return group.attention.isEmpty() ? group.changes.size() : std::numeric_limits<size_t>::max();
    });
    return groups;
}

} // namespace opscope
