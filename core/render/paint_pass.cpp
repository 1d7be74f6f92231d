#include "render/paint_pass.h"

#include "render/theme.h"

#include <QPaintEngine>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace opscope {

QColor Subject::dimmed(const QColor& colour, bool isDimmed) const {
    return isDimmed ? mixed(colour, theme.background, 0.72F) : colour;
}

void TextBatch::add(QPointF start, const QString& text, TextStyle style, const QColor& colour) {
    const double baselineDrop = std::round(fontOf(style).pixelSize() * 0.36);
    m_lines[{style, colour.rgb()}].emplace_back(start + QPointF(0, baselineDrop), text);
}

void TextBatch::paint(QPainter& painter) const {
    // A name in Arabic or Hebrew letters must not turn the row round.
    painter.setLayoutDirection(Qt::LeftToRight);
    for (const auto& [key, lines] : m_lines) {
        painter.setFont(fontOf(key.first));
        painter.setPen(QColor(key.second));
        for (const auto& [start, text] : lines)
            painter.drawText(start, text);
    }
}

bool PaintPass::showsSmallText() const {
    return zoom >= metrics::smallTextZoom;
}

QRectF PaintPass::reach() const {
    const double room = metrics::textPadding / std::min(zoom, 1.0);
    return area.adjusted(-room, -room, room, room);
}

double PaintPass::lineWidth() const {
    return grid == 0 ? 1 : std::max(1.0, std::floor(grid + 0.25)) / grid;
}

QPointF PaintPass::place(QPointF point) const {
    if (grid == 0)
        return point - area.topLeft();
    // The point and the corner are rounded apart, so that nothing wobbles while the view moves.
    const double half = std::fmod(std::round(lineWidth() * grid), 2) / 2;
    const auto snap = [&](double at, double corner) {
        return (std::round(at * grid) - std::round(corner * grid) + half) / grid;
    };
    return {snap(point.x(), area.x()), snap(point.y(), area.y())};
}

QLineF clipped(const QLineF& line, const QRectF& area) {
    if (line.dx() != 0 && line.dy() != 0)
        return line;
    const auto inside = [&](QPointF point) {
        return QPointF(line.dx() == 0 ? point.x() : std::clamp(point.x(), area.left(), area.right()),
                       line.dy() == 0 ? point.y() : std::clamp(point.y(), area.top(), area.bottom()));
    };
    return {inside(line.p1()), inside(line.p2())};
}

void paintToggle(PaintPass& pass, const QRectF& square, bool isPlus, const QColor& colour) {
    const QPointF middle = pass.place(square.center());
    const double arm = square.width() * 0.42;
    const std::array lines = {QLineF(middle - QPointF(arm, 0), middle + QPointF(arm, 0)),
                              QLineF(middle - QPointF(0, arm), middle + QPointF(0, arm))};
    pass.painter.setPen(QPen(colour, pass.lineWidth(), Qt::SolidLine, Qt::FlatCap));
    pass.painter.drawLines(lines.data(), isPlus ? 2 : 1);
}

void paintScene(QPainter& painter, const Subject& subject, const QRectF& area, double zoom) {
    if (zoom < metrics::titleZoom) {
        paintOverview(painter, subject, area, area.size() * zoom);
        return;
    }
    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.scale(zoom, zoom);
    const bool isRaster = painter.paintEngine()->type() == QPaintEngine::Raster;
    PaintPass pass{painter, subject, area, zoom, isRaster ? painter.deviceTransform().m11() : 0};
    std::vector<BoxId> boxes = subject.scene.boxIndex.query(pass.reach());
    std::ranges::sort(boxes);
    paintFrames(pass);
    paintEdges(pass, boxes);
    paintCards(pass, std::move(boxes));
    pass.texts.paint(painter);
    painter.restore();
}

} // namespace opscope
