// The Nodes tab: a table that shares its selection with the graph.
#include "base/text.h"
#include "ui/common/markup.h"
#include "ui/common/row_table.h"
#include "ui/nodes/nodes_model.h"
#include "ui/session/model_session.h"
#include "ui/window/features.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QTableView>
#include <QVBoxLayout>

namespace opscope {
namespace {

class NodesView : public QWidget {
public:
    explicit NodesView(ModelSession& session)
        : m_session(session), m_model(new NodesModel(this)), m_table(new QTableView), m_count(hintLabel()) {
        setUpTable();
        auto* column = new QVBoxLayout(this);
        column->setContentsMargins({});
        column->setSpacing(0);
        column->addLayout(makeFilterRow());
        column->addWidget(m_table);
        setFocusProxy(m_table);

        connect(&session, &ModelSession::assessmentChanged, this, &NodesView::showModel);
        connect(&session, &ModelSession::selectionChanged, this, &NodesView::showSelection);
        connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &NodesView::takeSelection);
        connect(m_table, &QTableView::activated, this,
                [this](const QModelIndex& index) { m_session.showInGraph({{m_model->nodeAt(index.row())}}); });
        connect(m_model, &NodesModel::failed, m_count, &QLabel::setText);
        connect(m_model, &NodesModel::modelReset, this, [this] {
            m_count->setText(fill(Text::tr("Nodes: %1"), m_model->rowCount()));
            showSelection();
        });
        showModel();
    }

private:
    void setUpTable() {
        m_table->setAccessibleName(Text::tr("Nodes"));
        m_table->setModel(m_model);
        setUpRowTable(*m_table);
        m_table->sortByColumn(0, Qt::AscendingOrder);
        m_table->setSortingEnabled(true);
        m_table->horizontalHeader()->setStretchLastSection(true);
        // Fixed widths, in digits: fitting them to the contents would read rows that are not shown.
        int column = 0;
        for (const int digits : {9, 13, 19, 16, 15, 9, 13, 40})
            m_table->setColumnWidth(column++, digits * fontMetrics().horizontalAdvance('0'));
    }

    QLayout* makeFilterRow() {
        auto* filter = new QLineEdit;
        filter->setAccessibleName(Text::tr("Filter the nodes"));
        filter->setPlaceholderText(Text::tr("Filter, such as op:Conv verdict:unsupported"));
        filter->setClearButtonEnabled(true);
        filter->setAcceptDrops(false);
        connect(filter, &QLineEdit::textChanged, m_model, &NodesModel::setFilter);
        auto* row = new QHBoxLayout;
        row->setContentsMargins(8, 6, 8, 6);
        row->setSpacing(8);
        row->addWidget(filter, 3);
        row->addWidget(m_count, 2);
        row->addWidget(makeSortChooser());
        return row;
    }

    /// The header takes no keys, so this is how the keyboard sorts.
    QComboBox* makeSortChooser() {
        auto* chooser = new QComboBox;
        chooser->setAccessibleName(Text::tr("Sort the nodes"));
        for (int column = 0; column < m_model->columnCount(); ++column)
            chooser->addItem(
                fill(Text::tr("Sort by %1"), m_model->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()));
        const QHeaderView* header = m_table->horizontalHeader();
        connect(header, &QHeaderView::sortIndicatorChanged, chooser, &QComboBox::setCurrentIndex);
        connect(chooser, &QComboBox::activated, this, [this, header](int column) {
            const bool turns =
                column == header->sortIndicatorSection() && header->sortIndicatorOrder() == Qt::AscendingOrder;
            m_table->sortByColumn(column, turns ? Qt::DescendingOrder : Qt::AscendingOrder);
        });
        return chooser;
    }

    void showModel() { m_model->setModel(m_session.document(), m_session.assessment()); }

    void takeSelection() {
        if (m_isSyncing)
            return;
        const QScopedValueRollback syncing(m_isSyncing, true);
        GraphSelection selection;
        // By ranges: asking for the selected rows takes quadratic time.
        for (const QItemSelectionRange& range : m_table->selectionModel()->selection()) {
            for (int row = range.top(); row <= range.bottom(); ++row)
                selection.nodes.push_back(m_model->nodeAt(row));
        }
        m_session.reveal(selection);
    }

    void showSelection() {
        if (m_isSyncing)
            return;
        const QScopedValueRollback syncing(m_isSyncing, true);
        const std::vector<int> rows = m_model->rowsOf(m_session.selection().nodes);
        QItemSelection ranges;
        for (size_t first = 0, last = 0; first < rows.size(); first = ++last) {
            while (last + 1 < rows.size() && rows[last + 1] == rows[last] + 1)
                ++last;
            ranges.select(m_model->index(rows[first], 0), m_model->index(rows[last], m_model->columnCount() - 1));
        }
        QItemSelectionModel& chosen = *m_table->selectionModel();
        chosen.reset(); // Otherwise every old range is compared with every new one.
        if (!rows.empty()) {
            chosen.setCurrentIndex(ranges.front().topLeft(), QItemSelectionModel::NoUpdate);
            chosen.select(ranges, QItemSelectionModel::Select);
            m_table->scrollTo(chosen.currentIndex());
        }
        m_table->viewport()->update();
    }

    ModelSession& m_session;
    NodesModel* m_model;
    QTableView* m_table;
    QLabel* m_count;
    bool m_isSyncing = false;
};

} // namespace

void addNodesView(Features& features) {
    features.views.push_back({Text::tr("Nodes"), [](ModelSession& session) { return new NodesView(session); }});
}

} // namespace opscope
