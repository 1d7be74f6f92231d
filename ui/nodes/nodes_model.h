// The nodes of every graph of a model as a table. It filters and sorts off the GUI thread.
#pragma once

#include "targets/assessment.h"
#include "ui/common/job.h"

#include <QAbstractTableModel>

namespace opscope {

class NodesModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Column { Index, Operator, Name, Verdict, Shape, Macs, Parameters, Reason };

    explicit NodesModel(QObject* parent = nullptr);

    /// `assessment` may be null. Another document empties the table at once; the rows follow with a reset.
    void setModel(std::shared_ptr<const Document> document, std::shared_ptr<const Assessment> assessment);
    /// A query as in render/search.h.
    void setFilter(const QString& query);
    void sort(int column, Qt::SortOrder order) override;

    NodeRef nodeAt(int row) const { return m_rows[row]; }
    /// The rows of those of the nodes that pass the filter, ascending.
    std::vector<int> rowsOf(const std::vector<NodeRef>& nodes) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    /// The filter is no valid query. The table is empty.
    void failed(const QString& message);

private:
    void arrange();
    void setRows(std::vector<NodeRef> rows);

    std::shared_ptr<const Document> m_document;
    std::shared_ptr<const Assessment> m_assessment;
    QString m_query;
    Column m_sortColumn = Column::Index;
    Qt::SortOrder m_order = Qt::AscendingOrder;
    std::vector<NodeRef> m_rows;
    Job m_arranging;
};

} // namespace opscope
