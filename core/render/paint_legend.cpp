// The key to the colours.
#include "render/paint_pass.h"
#include "render/theme.h"

#include <QPainter>

#include <cmath>

namespace opscope {
namespace {

constexpr double padding = 6;
constexpr double lineHeight = 18;
constexpr double swatchSize = 13;
constexpr double entryGap = 12;

/// From the legend's corner.
std::vector<QRectF> entryRects(const Colouring& colouring, double maxWidth) {
    std::vector<QRectF> rects;
    QPointF next(padding, padding / 2);
    for (const LegendEntry& entry : colouring.legend) {
        const double width = std::ceil(swatchSize + metrics::wordGap + textWidth(entry.text, TextStyle::Row));
        if (!rects.empty() && next.x() + width + padding > maxWidth)
            next = {padding, next.y() + lineHeight};
        rects.emplace_back(next, QSizeF(width, lineHeight));
        next.rx() += width + entryGap;
    }
    return rects;
}

void paintSwatch(QPainter& painter, const Look& look, const Theme& theme, const QRectF& square) {
    const Tint& tint = look.shade.in(theme);
    painter.setPen(look.isDashed ? QPen(theme.edge, 1, Qt::DotLine) : QPen(tint.line, 1));
    painter.setBrush(tint.fill);
    painter.drawRoundedRect(square, 3, 3);
    if (look.status) {
        const bool isCalm = look.shade.family == Shade::Family::Status && !look.shade.isLoud();
        paintGlyph(painter, *look.status, square.adjusted(2.5, 2.5, -2.5, -2.5), isCalm ? tint.strong : tint.text);
    }
}

} // namespace

QSizeF legendSize(const Colouring& colouring, double maxWidth) {
    QSizeF size(0, 0);
    for (const QRectF& rect : entryRects(colouring, maxWidth))
        size = size.expandedTo({rect.right() + padding, rect.bottom() + padding / 2});
    return size;
}

void paintLegend(QPainter& painter, const Colouring& colouring, const Theme& theme, const QRectF& rect) {
    if (colouring.legend.empty())
        return;
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.translate(rect.topLeft());
    painter.setPen(QPen(theme.frameLine, 1));
    painter.setBrush(theme.card);
    painter.drawRoundedRect(QRectF(0.5, 0.5, rect.width() - 1, rect.height() - 1), metrics::cornerRadius,
                            metrics::cornerRadius);
    TextBatch texts;
    const std::vector<QRectF> entries = entryRects(colouring, rect.width());
    for (size_t index = 0; index < entries.size(); ++index) {
        const QPointF start(entries[index].left(), entries[index].center().y());
        paintSwatch(painter, colouring.legend[index].look, theme,
                    {start.x() + 0.5, start.y() - swatchSize / 2, swatchSize, swatchSize});
        texts.add(start + QPointF(swatchSize + metrics::wordGap, 0), colouring.legend[index].text, TextStyle::Row,
                  theme.text);
    }
    texts.paint(painter);
    painter.restore();
}

} // namespace opscope
