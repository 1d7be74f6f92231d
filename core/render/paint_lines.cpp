// What lies behind the cards: the frames of open groups, and the edges with their arrowheads and shapes.
#include "render/cards.h"
#include "render/paint_pass.h"
#include "render/theme.h"

#include <QPainter>
#include <QPainterPath>

#include <algorithm>

namespace opscope {
namespace {

/// The rasteriser takes longer over one large path than over its parts.
constexpr int maxPathElements = 64;

/// Rounded if all of it is near, and otherwise as the sides that are in view: a frame may be a million pixels long.
void paintFrame(PaintPass& pass, const QRectF& outline, const QColor& fill, const QPen& pen) {
    QPainter& painter = pass.painter;
    const QRectF reach = pass.reach();
    const double radius = metrics::cornerRadius;
    const QRectF shown = pass.place(outline.intersected(reach));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(shown.adjusted(1, 1, -1, -1), fill);
    painter.setRenderHint(QPainter::Antialiasing);

    const std::array corners = {shown.topLeft(), shown.topRight(), shown.bottomRight(), shown.bottomLeft()};
    const std::array isSide = {outline.top() >= reach.top(), outline.right() <= reach.right(),
                               outline.bottom() <= reach.bottom(), outline.left() >= reach.left()};
    const std::array ways = {QPointF(radius, 0), QPointF(0, radius), QPointF(-radius, 0), QPointF(0, -radius)};
    QPainterPath path;
    for (size_t side = 0; side < corners.size(); ++side) {
        const size_t next = (side + 1) % corners.size();
        if (!isSide[side])
            continue;
        path.moveTo(corners[side] + (isSide[(side + 3) % corners.size()] ? ways[side] : QPointF()));
        path.lineTo(corners[next] - (isSide[next] ? ways[side] : QPointF()));
        if (isSide[next])
            path.quadTo(corners[next], corners[next] + ways[next]);
    }
    painter.strokePath(path, pen);
}

void paintWires(PaintPass& pass, const Wires& wires, const QColor& colour, double width) {
    const QRectF reach = pass.reach();
    std::vector<int32_t> ids = wires.index.query(reach);
    std::ranges::sort(ids);
    for (const bool isDashed : {false, true}) {
        QPen pen(colour, width, Qt::SolidLine, Qt::FlatCap);
        if (isDashed)
            pen.setDashPattern({4, 3});
        pass.painter.setPen(pen);
        pass.painter.setBrush(Qt::NoBrush);
        QPainterPath path;
        for (const int32_t id : ids) {
            const Stroke& stroke = wires.strokes[id];
            if (stroke.isDashed != isDashed)
                continue;
            const QLineF line = clipped({stroke.from, stroke.to}, reach);
            path.moveTo(pass.place(line.p1()));
            if (stroke.shape == Stroke::Shape::Line)
                path.lineTo(pass.place(line.p2()));
            else
                path.quadTo(pass.place(stroke.corner()), pass.place(stroke.to));
            if (path.elementCount() >= maxPathElements)
                pass.painter.drawPath(std::exchange(path, {}));
        }
        if (!path.isEmpty())
            pass.painter.drawPath(path);
    }
}

void paintArrowheads(PaintPass& pass, const std::vector<BoxId>& boxes, bool areLit, const QColor& colour) {
    const Scene& scene = pass.subject.scene;
    const Emphasis* emphasis = pass.subject.emphasis;
    pass.painter.setPen(Qt::NoPen);
    pass.painter.setBrush(colour);
    for (const BoxId box : boxes) {
        for (const EdgeId edge : scene.incoming[box]) {
            const std::vector<QPointF>& points = scene.layout.edges[edge].points;
            if (points.size() < 2 || areLit != (emphasis && emphasis->isLit[edge]))
                continue;
            const QLineF last(points[points.size() - 2], points.back());
            if (last.isNull() || !pass.reach().contains(last.p2()))
                continue;
            const QPointF way = (last.p2() - last.p1()) / last.length();
            const QPointF tip = pass.place(last.p2());
            const QPointF base = tip - way * metrics::arrowLength;
            const QPointF wing = QPointF(-way.y(), way.x()) * metrics::arrowHalfWidth;
            const std::array corners = {tip, base + wing, base - wing};
            pass.painter.drawPolygon(corners.data(), corners.size());
        }
    }
}

void addLabels(PaintPass& pass) {
    const auto& [scene, colouring, theme, emphasis] = pass.subject;
    std::vector<int32_t> labels = scene.labelIndex.query(pass.area);
    std::ranges::sort(labels);
    for (const int32_t label : labels) {
        const EdgeId edge = scene.labelledEdges[label];
        const QRectF rect = pass.place(scene.layout.edges[edge].label);
        const bool isLit = emphasis && emphasis->isLit[edge];
        pass.texts.add({rect.left(), rect.center().y()}, scene.texts[scene.edges[edge].label].text, TextStyle::Edge,
                       isLit ? theme.selection : pass.subject.dimmed(theme.faintText, emphasis && emphasis->isTracing));
    }
}

} // namespace

void paintFrames(PaintPass& pass) {
    const auto& [scene, colouring, theme, emphasis] = pass.subject;
    std::vector<FrameId> frames = scene.frameIndex.query(pass.reach());
    std::ranges::sort(frames);
    for (const FrameId id : frames) {
        const Layout::Frame& frame = scene.layout.frames[id];
        const bool isSelected = emphasis && emphasis->selectedFrame == id;
        paintFrame(pass, frame.outline, scene.frames[id].depth % 2 == 0 ? theme.frameFill : theme.background,
                   QPen(isSelected ? theme.selection : theme.frameLine, pass.lineWidth(), Qt::SolidLine, Qt::FlatCap));
        if (!frame.title.intersects(pass.area))
            continue;
        const QColor ink = isSelected ? theme.selection : theme.faintText;
        const QRectF toggle = toggleOf(frame.title);
        paintToggle(pass, toggle, false, ink);
        pass.texts.add(pass.place({toggle.right() + metrics::wordGap, toggle.center().y()}),
                       scene.texts[scene.frames[id].title].text, TextStyle::Row, ink);
    }
}

void paintEdges(PaintPass& pass, const std::vector<BoxId>& boxes) {
    const auto& [scene, colouring, theme, emphasis] = pass.subject;
    const QColor colour = pass.subject.dimmed(theme.edge, emphasis && emphasis->isTracing);
    paintWires(pass, scene.wires, colour, pass.lineWidth());
    if (emphasis)
        paintWires(pass, emphasis->litWires, theme.selection, pass.lineWidth());
    if (!pass.showsSmallText())
        return;
    paintArrowheads(pass, boxes, false, colour);
    if (emphasis)
        paintArrowheads(pass, boxes, true, theme.selection);
    addLabels(pass);
}

} // namespace opscope
