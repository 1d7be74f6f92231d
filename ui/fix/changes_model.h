// A fix's changes as a table: a row for each cause that needs a person, and then one for each rule.
#pragma once

#include "jobs/change_groups.h"

#include <QAbstractTableModel>

namespace opscope {

class ChangesModel : public QAbstractTableModel {
public:
    enum Column { Count, Rule, Where, Before, After, ColumnCount };

    using QAbstractTableModel::QAbstractTableModel;

    void setPlan(const FixPlan& plan);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Row {
        std::array<QString, ColumnCount> cells;
        QString names; ///< Whole, where the cell has the end of the first.
        bool needsPerson = false;
    };

    std::vector<Row> m_rows;
};

} // namespace opscope
