#include "ui/common/record_table.h"

#include "ui/common/markup.h"
#include "ui/common/row_table.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>
#include <numeric>

namespace opscope {

class RecordModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setRecords(Records records) {
        beginResetModel();
        m_records = std::move(records);
        m_order.resize(m_records.count);
        std::iota(m_order.begin(), m_order.end(), 0);
        endResetModel();
    }

    size_t recordAt(int row) const { return m_order[row]; }
    int rowOf(size_t record) const { return static_cast<int>(std::ranges::find(m_order, record) - m_order.begin()); }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(m_order); }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : std::ssize(m_records.columns);
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const RecordColumn& column = m_records.columns[index.column()];
        if (role == Qt::DisplayRole)
            return column.text(recordAt(index.row()));
        if (role == Qt::ToolTipRole && !column.number)
            return plainToolTip((column.detail ? column.detail : column.text)(recordAt(index.row())));
        if (role == Qt::DecorationRole && index.column() == 0 && m_records.icon)
            return m_records.icon(recordAt(index.row()));
        return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || section < 0 || section >= std::ssize(m_records.columns))
            return {};
        const RecordColumn& column = m_records.columns[section];
        if (role == Qt::DisplayRole)
            return column.title;
        if (role == Qt::ToolTipRole)
            return plainToolTip(column.toolTip);
        return role == Qt::TextAlignmentRole ? alignmentOf(column) : QVariant();
    }

    void sort(int section, Qt::SortOrder order) override {
        emit layoutAboutToBeChanged();
        const std::vector<size_t> before = m_order;
        std::iota(m_order.begin(), m_order.end(), 0);
        if (section >= 0 && section < std::ssize(m_records.columns)) {
            const RecordColumn& column = m_records.columns[section];
            column.number ? sortBy(column.number, order) : sortBy(column.text, order);
        }
        for (const QModelIndex& held : persistentIndexList())
            changePersistentIndex(held, index(rowOf(before[held.row()]), held.column()));
        emit layoutChanged();
    }

private:
    static QVariant alignmentOf(const RecordColumn& column) {
        return QVariant::fromValue((column.number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    }

    template <typename Key>
    void sortBy(const std::function<Key(size_t)>& keyOf, Qt::SortOrder order) {
        std::vector<Key> keys(m_order.size());
        std::ranges::transform(m_order, keys.begin(), keyOf);
        std::ranges::stable_sort(m_order, [&](size_t first, size_t second) {
            return order == Qt::AscendingOrder ? keys[first] < keys[second] : keys[second] < keys[first];
        });
    }

    Records m_records;
    std::vector<size_t> m_order;
};

RecordTable::RecordTable(const QString& accessibleName, QWidget* parent)
    : QTableView(parent), m_model(new RecordModel(this)) {
    setAccessibleName(accessibleName);
    setModel(m_model);
    setUpRowTable(*this);
    setSelectionMode(SingleSelection);
    setTextElideMode(Qt::ElideMiddle); // Names differ at their ends.
    horizontalHeader()->setSortIndicatorClearable(true);
    setSortingEnabled(true);
    // The current row too, since the user may have moved the view away from what it stands for.
    for (const auto signal : {&QTableView::pressed, &QTableView::activated})
        connect(this, signal, this, [this](const QModelIndex& index) { emit chosen(m_model->recordAt(index.row())); });
}

void RecordTable::setRecords(Records records) {
    const QScopedValueRollback quiet(m_isQuiet, true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    const std::vector<RecordColumn> columns = records.columns;
    m_model->setRecords(std::move(records));
    for (int section = 0; section < std::ssize(columns); ++section) {
        const int width = columns[section].width * fontMetrics().horizontalAdvance('0');
        horizontalHeader()->setSectionResizeMode(section, width == 0 ? QHeaderView::Stretch : QHeaderView::Interactive);
        if (width > 0)
            setColumnWidth(section, std::max(width, horizontalHeader()->sectionSizeHint(section)));
    }
}

std::optional<size_t> RecordTable::currentRecord() const {
    return currentIndex().isValid() ? std::optional(m_model->recordAt(currentIndex().row())) : std::nullopt;
}

void RecordTable::setCurrentRecord(std::optional<size_t> record) {
    const QScopedValueRollback quiet(m_isQuiet, true);
    if (record) {
        selectionModel()->setCurrentIndex(m_model->index(m_model->rowOf(*record), 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        scrollTo(currentIndex());
    } else {
        selectionModel()->clear();
    }
}

void RecordTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTableView::currentChanged(current, previous);
    // A table that merely takes the focus makes its first row current, and selects nothing.
    if (!m_isQuiet && current.isValid() && selectionModel()->isSelected(current))
        emit chosen(m_model->recordAt(current.row()));
}

} // namespace opscope
