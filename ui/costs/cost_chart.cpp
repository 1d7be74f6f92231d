#include "ui/costs/cost_chart.h"

#include "base/printable.h"
#include "base/text.h"
#include "render/theme.h"
#include "targets/cost_text.h"
#include "ui/common/markup.h"

#include <QStackedLayout>
#include <QToolTip>
#include <qcustomplot.h>

#include <algorithm>

namespace opscope {
namespace {

/// So that a model with two operators does not get two huge bars.
constexpr int leastPlaces = 6;

class AmountTicker : public QCPAxisTicker {
public:
    explicit AmountTicker(QString (*amountText)(int64_t)) : m_amountText(amountText) {}

protected:
    double getTickStep(const QCPRange& range) override {
        if (m_amountText != bytesText)
            return std::max(1.0, std::round(QCPAxisTicker::getTickStep(range)));
        return std::exp2(std::max(0.0, std::round(std::log2(range.size() / tickCount()))));
    }

    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return tick < 0x1p63 ? m_amountText(static_cast<int64_t>(tick)) : QString();
    }

private:
    QString (*m_amountText)(int64_t);
};

struct Axes {
    QCPAxis* key;
    QCPAxis* value;
};

Axes axesOf(const QCustomPlot& plot, bool isHorizontal) {
    return isHorizontal ? Axes{plot.yAxis, plot.xAxis} : Axes{plot.xAxis, plot.yAxis};
}

} // namespace

CostChart::CostChart(Qt::Orientation bars, QWidget* parent)
    : QWidget(parent), m_isHorizontal(bars == Qt::Horizontal), m_plot(new QCustomPlot) {
    setFocusPolicy(Qt::StrongFocus);
    m_plot->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->axisRect()->setMinimumMargins({8, 8, 28, 8});
    (new QStackedLayout(this))->addWidget(m_plot);
}

void CostChart::setShares(std::vector<CostShare> shares, QString (*amountText)(int64_t)) {
    m_shares = std::move(shares);
    m_amountText = amountText;
    m_marked = -1;
    draw();
}

void CostChart::draw() {
    const Theme& theme = themeFor(palette());
    const Axes axes = axesOf(*m_plot, m_isHorizontal);
    m_plot->setBackground(palette().base());
    m_plot->clearPlottables();
    QCPBars* below = nullptr;
    for (const Status status : allStatuses) {
        auto* bars = new QCPBars(axes.key, axes.value); // The plot owns it.
        bars->setPen(Qt::NoPen);
        bars->setBrush(theme.of(status).strong);
        bars->setWidth(m_isHorizontal ? 0.66 : 0.85);
        bars->setStackingGap(0);
        for (int bar = 0; bar < std::ssize(m_shares); ++bar)
            bars->addData(bar, static_cast<double>(m_shares[bar].byStatus[static_cast<size_t>(status)].assumed));
        bars->moveAbove(std::exchange(below, bars));
    }
    drawAxes();
    drawMark();
}

void CostChart::drawAxes() {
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
    int64_t highest = 1;
    for (int bar = 0; bar < std::ssize(m_shares); ++bar) {
        highest = std::max(highest, m_shares[bar].total.assumed);
        if (m_isHorizontal)
            labels->addTick(bar, fill("%1  %2",
                                      fontMetrics().elidedText(printable(m_shares[bar].label), Qt::ElideRight, 160),
                                      assumedText(m_shares[bar].total, m_amountText)));
    }
    axes.key->setTicker(labels);
    axes.key->setRange(-0.5, std::max<int64_t>(leastPlaces, std::ssize(m_shares)) - 0.5);
    axes.key->setRangeReversed(m_isHorizontal);
    axes.value->setTicker(QSharedPointer<AmountTicker>::create(m_amountText));
    axes.value->setRange(0, static_cast<double>(highest) * 1.03);
}

void CostChart::drawMark() {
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
    setAccessibleDescription(m_marked >= 0 ? barText(m_marked) : QString());
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void CostChart::markNodes(const std::vector<NodeRef>& nodes) {
    const auto found = std::ranges::find_if(m_shares, [&](const CostShare& share) {
        return nodes.size() == 1 ? std::ranges::find(share.nodes, nodes.front()) != share.nodes.end()
                                 : share.nodes == nodes;
    });
    m_marked = found == m_shares.end() ? -1 : static_cast<int>(found - m_shares.begin());
    drawMark();
}

int CostChart::barAt(const QPoint& point) const {
    const int bar = qRound(axesOf(*m_plot, m_isHorizontal).key->pixelToCoord(m_isHorizontal ? point.y() : point.x()));
    return bar >= 0 && bar < std::ssize(m_shares) ? bar : -1;
}

QString CostChart::barText(int bar) const {
    const CostShare& share = m_shares[bar];
    QStringList lines(fill(tr("%1: %2"), printable(share.label), printable(amountText(share.total, m_amountText))));
    for (const Status status : allStatuses) {
        if (const Amount& part = share.byStatus[static_cast<size_t>(status)]; !part.isZero())
            lines << fill(tr("%1: %2"), statusText(status), printable(amountText(part, m_amountText)));
    }
    return lines.join('\n');
}

void CostChart::choose(int bar) {
    if (bar >= 0 && bar < std::ssize(m_shares))
        emit chosen(m_shares[bar].nodes);
}

bool CostChart::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange && m_amountText)
        draw();
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    const int bar = barAt(help.pos());
    QToolTip::showText(help.globalPos(), bar < 0 ? QString() : plainToolTip(barText(bar)), this);
    return true;
}

void CostChart::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Right)
        choose(m_marked + 1);
    else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Left)
        choose(m_marked - 1);
    else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_marked >= 0)
        emit activated(m_shares[m_marked].nodes);
    else
        QWidget::keyPressEvent(event);
}

void CostChart::mousePressEvent(QMouseEvent* event) {
    choose(barAt(event->pos()));
}

void CostChart::mouseDoubleClickEvent(QMouseEvent* event) {
    if (const int bar = barAt(event->pos()); bar >= 0)
        emit activated(m_shares[bar].nodes);
}

} // namespace opscope
