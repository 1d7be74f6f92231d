#include "ui/fix/changes_model.h"

#include "base/text.h"
#include "ui/common/icons.h"
#include "ui/common/markup.h"

#include <QIcon>

namespace opscope {
namespace {

QString whereText(const ChangeGroup& group) {
    constexpr qsizetype maxLetters = 20;
    const QString& first = group.changes.front()->where;
    const QString name = first.size() > maxLetters ? "…" + first.last(maxLetters - 1) : first;
    return group.changes.size() == 1 ? name : name + ' ' + fill(Text::tr("and %1 more"), group.changes.size() - 1);
}

/// The first few forms that the changes had or got. Beside advice, the operators are enough.
QString formsText(const ChangeGroup& group, QString Change::* form) {
    constexpr qsizetype maxForms = 2;
    QStringList forms;
    for (const Change* change : group.changes)
        forms << (group.attention.isEmpty() ? change->*form : (change->*form).section('(', 0, 0));
    forms.removeAll(QString());
    forms.removeDuplicates();
    const QString shown = forms.mid(0, maxForms).join("; ");
    return forms.size() > maxForms ? shown + ' ' + fill(Text::tr("and %1 more"), forms.size() - maxForms) : shown;
}

QString outcomeText(const ChangeGroup& group) {
    if (!group.attention.isEmpty())
        return fill(Text::tr("Needs a person: %1"), group.attention);
    const QString after = formsText(group, &Change::after);
    return after.isEmpty() ? Text::tr("removed") : after;
}

} // namespace

void ChangesModel::setPlan(const FixPlan& plan) {
    beginResetModel();
    m_rows.clear();
    for (const ChangeGroup& group : changeGroupsOf(plan)) {
        m_rows.push_back({{toText(group.changes.size()), group.changes.front()->rule, whereText(group),
                           formsText(group, &Change::before), outcomeText(group)},
                          group.where(),
                          !group.attention.isEmpty()});
    }
    endResetModel();
}

int ChangesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int ChangesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ChangesModel::data(const QModelIndex& index, int role) const {
    const Row& row = m_rows[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return index.column() == After ? QString(row.cells[After]).remove('`') : row.cells[index.column()];
    case Qt::ToolTipRole:
        return plainToolTip(index.column() == Where ? row.names : row.cells[index.column()]);
    case Qt::DecorationRole:
        return index.column() == Count ? verdictIcon(row.needsPerson ? Status::Unsupported : Status::Supported)
                                       : QVariant();
    default:
        return {};
    }
}

QVariant ChangesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return std::array{Text::tr("Count"), Text::tr("Rule"), Text::tr("Where"), Text::tr("Before"),
                      Text::tr("After")}[section];
}

} // namespace opscope
