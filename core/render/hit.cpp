#include "render/hit.h"

#include "render/cards.h"
#include "render/theme.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope {
namespace {

/// How far the pointer may miss, in pixels on the screen.
constexpr double slack = 4;

QRectF grown(const QRectF& rect, double by) {
    return rect.adjusted(-by, -by, by, by);
}

QRectF around(QPointF point, double radius) {
    return grown({point, point}, radius);
}

double distance(const QRectF& rect, QPointF point) {
    return std::hypot(std::max({rect.left() - point.x(), point.x() - rect.right(), 0.0}),
                      std::max({rect.top() - point.y(), point.y() - rect.bottom(), 0.0}));
}

double distance(const Stroke& stroke, QPointF point) {
    const QPointF along = stroke.to - stroke.from;
    const double share = QPointF::dotProduct(point - stroke.from, along) / QPointF::dotProduct(along, along);
    const QPointF gap = point - stroke.from - along * std::clamp(share, 0.0, 1.0);
    return std::hypot(gap.x(), gap.y());
}

/// The lower id wins a tie. noId if none is within `limit`.
int32_t cheapest(const std::vector<int32_t>& ids, auto cost, double limit = std::numeric_limits<double>::max()) {
    std::pair<double, int32_t> best(limit, noId);
    for (const int32_t id : ids)
        best = std::min(best, {cost(id), id});
    return best.second;
}

BoxId boxWithin(const Scene& scene, QPointF point, double radius) {
    return cheapest(
        scene.boxIndex.query(around(point, radius)), [&](BoxId id) { return distance(scene.layout.boxes[id], point); },
        radius);
}

Hit hitInBox(const Scene& scene, BoxId id, QPointF point, double zoom) {
    const SceneBox& box = scene.boxes[id];
    const QRectF& rect = scene.layout.boxes[id];
    Hit hit{box.item};
    hit.isToggle = box.item.kind == Item::Kind::Group && zoom >= metrics::titleZoom &&
                   grown(toggleOf(headerOf(rect)), slack).contains(point);
    for (int row = 0; row < box.rowCount && zoom >= metrics::smallTextZoom; ++row) {
        if (rowOf(rect, row).contains(point)) {
            hit.constant = scene.rowsOf(box)[row].constant;
            hit.body = scene.rowsOf(box)[row].body;
        }
    }
    return hit;
}

Hit hitOnEdge(const Scene& scene, QPointF point, double zoom) {
    EdgeId edge = noId;
    for (const int32_t label : scene.labelIndex.query(around(point, 0)))
        edge = scene.labelledEdges[label];
    if (edge == noId || zoom < metrics::smallTextZoom) {
        const auto gap = [&](int32_t id) { return distance(scene.wires.strokes[id], point); };
        const int32_t stroke = cheapest(scene.wires.index.query(around(point, slack / zoom)), gap, slack / zoom);
        edge = stroke == noId ? noId : scene.wires.strokes[stroke].edge;
    }
    if (edge == noId || scene.edges[edge].isControl())
        return {};
    return {.item = {Item::Kind::Value, scene.edges[edge].value}, .tensorCount = scene.edges[edge].tensorCount};
}

} // namespace

Hit hitAt(const Scene& scene, QPointF point, double zoom) {
    const bool isFar = zoom < metrics::titleZoom;
    if (const BoxId box = boxWithin(scene, point, (isFar ? slack : 1) / zoom); box != noId)
        return hitInBox(scene, box, point, zoom);
    for (const FrameId id : scene.frameIndex.query(around(point, 0))) {
        const QRectF& title = scene.layout.frames[id].title;
        if (title.contains(point)) {
            return {.item = {Item::Kind::Group, scene.frames[id].group},
                    .isToggle = !isFar && grown(toggleOf(title), slack).contains(point)};
        }
    }
    return isFar ? Hit{} : hitOnEdge(scene, point, zoom);
}

BoxId boxNearest(const Scene& scene, QPointF point) {
    BoxId box = noId;
    for (double radius = metrics::headerHeight; box == noId && !scene.boxes.empty(); radius *= 2)
        box = boxWithin(scene, point, radius);
    return box;
}

BoxId boxBeside(const Scene& scene, BoxId box, Qt::ArrowType direction) {
    const std::vector<QRectF>& rects = scene.layout.boxes;
    const bool isSideways = direction == Qt::LeftArrow || direction == Qt::RightArrow;
    const bool isForward = direction == Qt::DownArrow || direction == Qt::RightArrow;
    const QRectF& own = rects[box];
    const auto gap = [&](BoxId other) { return (rects[other].center() - own.center()).manhattanLength(); };

    std::vector<BoxId> candidates;
    if (isSideways == scene.options.isHorizontal) {
        for (const EdgeId edge : isForward ? scene.outgoing[box] : scene.incoming[box])
            candidates.push_back(isForward ? scene.edges[edge].to : scene.edges[edge].from);
        std::erase(candidates, box);
        return cheapest(candidates, gap);
    }
    const QSizeF far = scene.layout.size;
    const double band = metrics::headerHeight;
    candidates = scene.boxIndex.query(isSideways ? own.adjusted(-far.width(), -band, far.width(), band)
                                                 : own.adjusted(-band, -far.height(), band, far.height()));
    std::erase_if(candidates, [&](BoxId other) {
        const QRectF& first = isForward ? own : rects[other];
        const QRectF& second = isForward ? rects[other] : own;
        return isSideways ? second.left() < first.right() : second.top() < first.bottom();
    });
    return cheapest(candidates, gap);
}

} // namespace opscope
