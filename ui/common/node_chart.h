// A chart whose bars stand for nodes. Its source is the one file that knows QCustomPlot.
#pragma once

#include "render/overlay.h"

#include <QWidget>

class QCustomPlot;

namespace opscope {

struct ChartBar {
    std::vector<NodeRef> nodes;
    std::vector<double> parts; ///< By series, and stacked in that order.
    QString label;             ///< Beside a horizontal bar.
    QString text;              ///< Plain, for the tooltip and for screen readers.
};

struct Chart {
    std::vector<Shade> series;
    std::vector<ChartBar> bars;
    /// Words a tick of the scale. Ticks are whole numbers.
    std::function<QString(double)> tickText;
    double leastHeight = 1;      ///< The scale reaches this far, however low the bars are.
    bool hasBinaryTicks = false; ///< They are a power of two apart, as suits bytes.
};

/// A click or the arrow keys choose a bar; a double click or Enter activates it.
class NodeChart : public QWidget {
    Q_OBJECT

public:
    /// Horizontal bars have their labels beside them; vertical ones are many, and have only their tooltips.
    explicit NodeChart(Qt::Orientation bars, QWidget* parent = nullptr);

    const Chart& chart() const { return m_chart; }
    void setChart(Chart chart);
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
    void choose(int bar);

    bool m_isHorizontal;
    QCustomPlot* m_plot;
    Chart m_chart;
    int m_marked = -1;
};

} // namespace opscope
