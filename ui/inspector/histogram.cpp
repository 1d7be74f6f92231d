#include "ui/inspector/histogram.h"

#include "base/text.h"
#include "render/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace opscope {

Histogram::Histogram() {
    setAccessibleName(Text::tr("Histogram of the values"));
    setFixedHeight(96);
}

void Histogram::setStatistics(const TensorStatistics& statistics) {
    m_statistics = statistics;
    update();
}

bool Histogram::event(QEvent* event) {
    const int64_t bins = std::ssize(m_statistics.histogram);
    if (event->type() != QEvent::ToolTip || bins == 0)
        return QWidget::event(event);
    const auto& help = static_cast<QHelpEvent&>(*event);
    const int64_t bin = std::clamp<int64_t>(help.x() * bins / width(), 0, bins - 1);
    const auto edge = [&](int64_t index) {
        return std::lerp(m_statistics.minimum, m_statistics.maximum, static_cast<double>(index) / bins);
    };
    QToolTip::showText(help.globalPos(),
                       fill(Text::tr("From %1 to %2: %3"), edge(bin), edge(bin + 1), m_statistics.histogram[bin]),
                       this);
    return true;
}

void Histogram::paintEvent(QPaintEvent*) {
    const std::vector<int64_t>& counts = m_statistics.histogram;
    if (counts.empty())
        return;
    const Theme& theme = themeFor(palette());
    const int base = height() - fontMetrics().height() - 3;
    const auto highest = static_cast<double>(std::ranges::max(counts));
    QPainter painter(this);
    for (int bin = 0; bin < std::ssize(counts); ++bin) {
        // Rounded up, so that a lone outlier shows.
        const int bar = static_cast<int>(std::ceil(base * (counts[bin] / highest)));
        const int left = width() * bin / std::ssize(counts);
        const int right = width() * (bin + 1) / std::ssize(counts);
        painter.fillRect(left, base - bar, std::max(1, right - left - 1), bar, theme.series[0].strong);
    }
    painter.fillRect(0, base, width(), 1, theme.frameLine);
    painter.setPen(theme.faintText);
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, toText(m_statistics.minimum));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, toText(m_statistics.maximum));
}

} // namespace opscope
