// What lies under the two graphs: the chart of error against depth, and the tables.
#pragma once

#include "ui/compare/comparison_index.h"

#include <QSplitter>

class QLabel;
class QTabWidget;
class QTextBrowser;

namespace opscope {

class ModelPair;
class NodeChart;
class RecordTable;
struct GraphSelection;

/// A row or a bar shows its nodes in the pair, and the pair's selection marks its row and its bar.
class ComparisonDetails : public QSplitter {
    Q_OBJECT

public:
    explicit ComparisonDetails(ModelPair& pair, QWidget* parent = nullptr);

    /// Null for none. `notes` are plain text.
    void setIndex(std::shared_ptr<const ComparisonIndex> index, const QStringList& notes = {});
    void addTable(RecordTable* table);

protected:
    void changeEvent(QEvent* event) override;

private:
    QWidget* makeChartPane();
    QWidget* makeChangesPane();
    void showCurrentChange();
    void showKey();
    void showValue(size_t value);
    void showOutput(size_t output);
    void showSelection(int side);

    ModelPair& m_pair;
    std::shared_ptr<const ComparisonIndex> m_index;
    NodeChart* m_chart;
    QLabel* m_key;
    QTabWidget* m_tabs;
    RecordTable* m_values;
    RecordTable* m_outputs;
    RecordTable* m_changes;
    QLabel* m_change;
    QTextBrowser* m_notes;
    RecordTable* m_leadingTable = nullptr; ///< Its row is being shown, and is to stay current.
};

/// Each side's node, where it has one.
Both<GraphSelection> selectionsOf(const Both<NodeRef>& nodes);

} // namespace opscope
