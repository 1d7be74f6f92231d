#include "render/wires.h"

#include "render/theme.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace opscope {
namespace {

bool isVertical(QPointF from, QPointF to) {
    return from.x() == to.x() && from.y() != to.y();
}

bool isHorizontal(QPointF from, QPointF to) {
    return from.y() == to.y() && from.x() != to.x();
}

/// Along an axis.
QPointF towards(QPointF from, QPointF to, double distance) {
    const auto step = [distance](double gap) { return gap == 0 ? 0 : std::copysign(distance, gap); };
    return from + QPointF(step(to.x() - from.x()), step(to.y() - from.y()));
}

void addStrokes(const Route& route, std::vector<Stroke>& strokes) {
    const auto add = [&](QPointF from, QPointF to, Stroke::Shape shape) {
        if (shape == Stroke::Shape::Line && std::pair(to.x(), to.y()) < std::pair(from.x(), from.y()))
            std::swap(from, to);
        if ((to - from).manhattanLength() > 0)
            strokes.push_back({from, to, route.edge, shape, route.isDashed});
    };
    QPointF start = route.points.front();
    for (size_t index = 1; index + 1 < route.points.size(); ++index) {
        const QPointF before = route.points[index - 1];
        const QPointF corner = route.points[index];
        const QPointF after = route.points[index + 1];
        const bool wasVertical = isVertical(before, corner);
        if (wasVertical ? !isHorizontal(corner, after) : !(isHorizontal(before, corner) && isVertical(corner, after))) {
            add(std::exchange(start, corner), corner, Stroke::Shape::Line);
            continue;
        }
        const double radius = std::min(
            {metrics::bendRadius, (corner - before).manhattanLength() / 2, (after - corner).manhattanLength() / 2});
        const QPointF entry = towards(corner, before, radius);
        add(start, entry, Stroke::Shape::Line);
        start = towards(corner, after, radius);
        add(entry, start, wasVertical ? Stroke::Shape::BendAfterVertical : Stroke::Shape::BendAfterHorizontal);
    }
    add(start, route.points.back(), Stroke::Shape::Line);
}

/// Strokes on one straight line come together, in the order of their starts.
auto strokeOrder(const Stroke& stroke) {
    const auto& [from, to, edge, shape, isDashed] = stroke;
    if (shape == Stroke::Shape::Line && isHorizontal(from, to))
        return std::tuple(0, from.y(), from.x(), to.x(), 0.0, edge);
    return std::tuple(shape == Stroke::Shape::Line && isVertical(from, to) ? 1 : 2, from.x(), from.y(), to.y(), to.x(),
                      edge);
}

/// Stretches `kept` over `next` if they overlap.
bool absorb(Stroke& kept, const Stroke& next) {
    if (kept.shape != next.shape)
        return false;
    if (kept.from == next.from && kept.to == next.to)
        return true;
    if (kept.shape != Stroke::Shape::Line)
        return false;
    const bool inColumn = isVertical(kept.from, kept.to) && isVertical(next.from, next.to) &&
                          kept.to.x() == next.to.x() && next.from.y() <= kept.to.y();
    const bool inRow = isHorizontal(kept.from, kept.to) && isHorizontal(next.from, next.to) &&
                       kept.to.y() == next.to.y() && next.from.x() <= kept.to.x();
    if (inColumn || inRow)
        kept.to = {std::max(kept.to.x(), next.to.x()), std::max(kept.to.y(), next.to.y())};
    return inColumn || inRow;
}

void mergeFrom(size_t first, std::vector<Stroke>& strokes) {
    if (first >= strokes.size())
        return;
    std::ranges::sort(strokes.begin() + first, strokes.end(), {}, strokeOrder);
    size_t last = first;
    for (size_t index = first + 1; index < strokes.size(); ++index) {
        if (!absorb(strokes[last], strokes[index]))
            strokes[++last] = strokes[index];
    }
    strokes.resize(last + 1);
}

} // namespace

Wires makeWires(std::vector<Route> routes) {
    std::erase_if(routes, [](const Route& route) { return route.points.size() < 2; });
    std::ranges::stable_sort(routes, {}, &Route::trunk);
    Wires wires;
    for (size_t first = 0, end = 0; first < routes.size(); first = end) {
        const size_t firstStroke = wires.strokes.size();
        for (; end < routes.size() && routes[end].trunk == routes[first].trunk; ++end)
            addStrokes(routes[end], wires.strokes);
        if (end - first > 1)
            mergeFrom(firstStroke, wires.strokes);
    }
    std::vector<QRectF> bounds;
    bounds.reserve(wires.strokes.size());
    for (const Stroke& stroke : wires.strokes)
        bounds.push_back(QRectF(stroke.from, stroke.to).normalized());
    wires.index = SpatialIndex(bounds);
    return wires;
}

} // namespace opscope
