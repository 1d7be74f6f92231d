#include "ui/fix/changes_model.h"

#include "base/text.h"
#include "ui/common/markup.h"

#include <QFont>

#include <algorithm>
#include <array>

namespace opscope {
namespace {

QString outcomeText(const Change& change) {
    if (change.needsPerson())
        return fill(Text::tr("Needs a person: %1"), change.attention);
    return change.after.isEmpty() ? Text::tr("removed") : change.after;
}

} // namespace

void ChangesModel::setChanges(std::vector<Change> changes) {
    beginResetModel();
    m_changes = std::move(changes);
    std::stable_partition(m_changes.begin(), m_changes.end(), std::mem_fn(&Change::needsPerson));
    endResetModel();
}

int ChangesModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_changes.size());
}

int ChangesModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ChangesModel::data(const QModelIndex& index, int role) const {
    const Change& change = m_changes[index.row()];
    if (role == Qt::FontRole && change.needsPerson()) {
        QFont bold;
        bold.setBold(true);
        return bold;
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole)
        return {};
    const QString text = std::array{change.where, change.rule, change.before, outcomeText(change)}[index.column()];
    return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

QVariant ChangesModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return std::array{Text::tr("Where"), Text::tr("Rule"), Text::tr("Before"), Text::tr("After")}[section];
}

} // namespace opscope
