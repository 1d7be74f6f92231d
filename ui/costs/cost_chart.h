// A bar for each share of a model's cost, stacked by verdict. Its source is the one file that knows QCustomPlot.
#pragma once

#include "targets/cost_shares.h"

#include <QWidget>

class QCustomPlot;

namespace opscope {

/// A click or the arrow keys choose a bar; a double click or Enter activates it.
class CostChart : public QWidget {
    Q_OBJECT

public:
    /// Horizontal bars have their labels beside them; vertical ones are many, and have theirs in tooltips.
    explicit CostChart(Qt::Orientation bars, QWidget* parent = nullptr);

    void setShares(std::vector<CostShare> shares, QString (*amountText)(int64_t));
    /// Marks the bar that holds just these nodes, or the one node, and no other.
    void markNodes(const std::vector<NodeRef>& nodes);

signals:
    void chosen(const std::vector<opscope::NodeRef>& nodes);
    void activated(const std::vector<opscope::NodeRef>& nodes);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void draw();
    void drawAxes();
    void drawMark();
    int barAt(const QPoint& point) const;
    QString barText(int bar) const;
    void choose(int bar);

    bool m_isHorizontal;
    QCustomPlot* m_plot;
    std::vector<CostShare> m_shares;
    QString (*m_amountText)(int64_t) = nullptr;
    int m_marked = -1;
};

} // namespace opscope
