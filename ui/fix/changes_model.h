// A list of changes as a table, with those that need a person first.
#pragma once

#include "ir/change.h"

#include <QAbstractTableModel>

#include <vector>

namespace opscope {

class ChangesModel : public QAbstractTableModel {
public:
    enum Column { Where, Rule, Before, After, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setChanges(std::vector<Change> changes);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<Change> m_changes;
};

} // namespace opscope
