#include "ui/common/node_chart.h"

#include "render/theme.h"
#include "ui/common/markup.h"

#include <QStackedLayout>
#include <QToolTip>
#include <qcustomplot.h>

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

/// So that a model with two operators does not get two huge bars.
constexpr int leastPlaces = 6;
/// Gaps between more bars than this would be thinner than a pixel, and flicker.
constexpr int mostBarsApart = 80;

class AmountTicker : public QCPAxisTicker {
public:
    explicit AmountTicker(const Chart& chart) : m_tickText(chart.tickText), m_isBinary(chart.hasBinaryTicks) {}

protected:
    double getTickStep(const QCPRange& range) override {
        if (!m_isBinary)
            return std::max(1.0, std::round(QCPAxisTicker::getTickStep(range)));
        return std::exp2(std::max(0.0, std::round(std::log2(range.size() / tickCount()))));
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return m_tickText ? m_tickText(tick) : QString();
    }

private:
    std::function<QString(double)> m_tickText;
    bool m_isBinary;
};

struct Axes {
    QCPAxis* key;
    QCPAxis* value;
};

Axes axesOf(const QCustomPlot& plot, bool isHorizontal) {
    return isHorizontal ? Axes{plot.yAxis, plot.xAxis} : Axes{plot.xAxis, plot.yAxis};
}

} // namespace

NodeChart::NodeChart(Qt::Orientation bars, QWidget* parent)
    : QWidget(parent), m_isHorizontal(bars == Qt::Horizontal), m_plot(new QCustomPlot) {
    setFocusPolicy(Qt::StrongFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setMinimumSize(40, 40); // It cannot paint at no size.
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->axisRect()->setMinimumMargins({8, 8, 28, 8});
    (new QStackedLayout(this))->addWidget(m_plot);
}

void NodeChart::setChart(Chart chart) {
    m_chart = std::move(chart);
    m_marked = -1;
    draw();
}

void NodeChart::draw() {
    const Theme& theme = themeFor(palette());
    const Axes axes = axesOf(*m_plot, m_isHorizontal);
    m_plot->setBackground(palette().base());
    m_plot->clearPlottables();
    QCPBars* below = nullptr;
    for (size_t series = 0; series < m_chart.series.size(); ++series) {
        auto* bars = new QCPBars(axes.key, axes.value); // The plot owns it.
        bars->setPen(Qt::NoPen);
        bars->setBrush(m_chart.series[series].in(theme).strong);
        const bool isCrowded = std::ssize(m_chart.bars) > mostBarsApart;
        bars->setWidth(m_isHorizontal ? 0.66 : isCrowded ? 1 : 0.85);
        bars->setAntialiased(!isCrowded);
        bars->setStackingGap(0);
        for (int bar = 0; bar < std::ssize(m_chart.bars); ++bar)
            bars->addData(bar, m_chart.bars[bar].parts[series]);
        bars->moveAbove(std::exchange(below, bars));
    }
    drawAxes();
    drawMark();
}

void NodeChart::drawAxes() {
    const Theme& theme = themeFor(palette());
    const Axes axes = axesOf(*m_plot, m_isHorizontal);
    for (QCPAxis* axis : {axes.key, axes.value}) {
        axis->setBasePen(axis == axes.key ? QPen(theme.frameLine) : QPen(Qt::NoPen));
        axis->setTickPen(Qt::NoPen);
        axis->setSubTicks(false);
        axis->setTickLabelFont(font());
        axis->setTickLabelColor(axis == axes.key ? theme.text : theme.faintText);
        axis->grid()->setPen(palette().midlight().color());
        axis->grid()->setZeroLinePen(Qt::NoPen);
        axis->grid()->setVisible(axis == axes.value);
    }
    const auto labels = QSharedPointer<QCPAxisTickerText>::create();
    double highest = m_chart.leastHeight;
    for (int bar = 0; bar < std::ssize(m_chart.bars); ++bar) {
        const std::vector<double>& parts = m_chart.bars[bar].parts;
        highest = std::max(highest, std::reduce(parts.begin(), parts.end()));
        if (m_isHorizontal)
            labels->addTick(bar, m_chart.bars[bar].label);
    }
    axes.key->setTicker(labels);
    axes.key->setRange(-0.5, std::max<int64_t>(leastPlaces, std::ssize(m_chart.bars)) - 0.5);
    axes.key->setRangeReversed(m_isHorizontal);
    axes.value->setTicker(QSharedPointer<AmountTicker>::create(m_chart));
    axes.value->setRange(0, highest * (m_isHorizontal ? 1.03 : 1.1));
}

void NodeChart::drawMark() {
    m_plot->clearItems();
    if (m_marked >= 0) {
        const Axes axes = axesOf(*m_plot, m_isHorizontal);
        auto* mark = new QCPItemRect(m_plot); // The plot owns it.
        mark->setLayer("grid");
        mark->setPen(palette().highlight().color());
        mark->setBrush(palette().highlight());
        mark->topLeft->setAxes(axes.key, axes.value);
        mark->topLeft->setCoords(m_marked - 0.5, 0);
        mark->bottomRight->setAxes(axes.key, axes.value);
        mark->bottomRight->setCoords(m_marked + 0.5, axes.value->range().upper);
    }
    setAccessibleDescription(m_marked >= 0 ? m_chart.bars[m_marked].text : QString());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void NodeChart::markNodes(const std::vector<NodeRef>& nodes) {
    const auto found = std::ranges::find_if(m_chart.bars, [&](const ChartBar& bar) {
        return nodes.size() == 1 ? std::ranges::find(bar.nodes, nodes.front()) != bar.nodes.end() : bar.nodes == nodes;
    });
    m_marked = found == m_chart.bars.end() ? -1 : static_cast<int>(found - m_chart.bars.begin());
    drawMark();
}

int NodeChart::barAt(const QPoint& point) const {
    const int bar = qRound(axesOf(*m_plot, m_isHorizontal).key->pixelToCoord(m_isHorizontal ? point.y() : point.x()));
    return bar >= 0 && bar < std::ssize(m_chart.bars) ? bar : -1;
}

void NodeChart::choose(int bar) {
    if (bar >= 0 && bar < std::ssize(m_chart.bars))
        emit chosen(m_chart.bars[bar].nodes);
}

bool NodeChart::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && m_chart.tickText)
        draw();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    const int bar = barAt(help.pos());
    QToolTip::showText(help.globalPos(), bar < 0 ? QString() : plainToolTip(m_chart.bars[bar].text), this);
    return true;
}

void NodeChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Right)
        choose(m_marked + 1);
    else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Left)
        choose(m_marked - 1);
    else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_marked >= 0)
        emit activated(m_chart.bars[m_marked].nodes);
    else
        QWidget::keyPressEvent(event);
}

void NodeChart::mousePressEvent(QMouseEvent* event) {
    choose(barAt(event->pos()));
}

void NodeChart::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const int bar = barAt(event->pos()); bar >= 0)
        emit activated(m_chart.bars[bar].nodes);
}

} // namespace opscope
