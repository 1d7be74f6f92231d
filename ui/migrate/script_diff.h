// A script before and after its upgrade, side by side and line for line.
#pragma once

#include "jobs/migrate.h"

#include <QAbstractTableModel>

class QTableView;

namespace opscope {

class ScriptDiffModel : public QAbstractTableModel {
public:
    enum Column { Line, Before, After, ColumnCount };
    /// A Status, for a line that changed or needs a person.
    static constexpr int statusRole = Qt::UserRole;

    ScriptDiffModel(const ScriptUpgrade& upgrade, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// The row on which a change starts.
    int rowOf(const Change& change) const;
    /// "12", or in a notebook "cell 2:12".
    QString placeOf(int row) const;

private:
    QByteArrayList m_before;
    QByteArrayList m_after;
    QStringList m_places;
    QHash<QString, int> m_rows;   ///< By place, in a notebook.
    QHash<int, QString> m_doubts; ///< By row.
};

/// A table of the lines, with what differs in each marked.
QTableView* makeScriptDiffView(const ScriptUpgrade& upgrade);

} // namespace opscope
