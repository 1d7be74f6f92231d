// Edges as short strokes, each kept once, so that a trunk of a thousand edges costs no more to paint than one edge.
#pragma once

#include "render/spatial_index.h"

#include <span>

namespace opscope {

using EdgeId = int32_t; ///< In Scene::edges.

struct Stroke {
    enum class Shape : uint8_t { Line, BendAfterVertical, BendAfterHorizontal };

    QPointF from;
    QPointF to;
    EdgeId edge = -1; ///< One of those that run along it.
    Shape shape = Shape::Line;
    bool isDashed = false;

    /// The point that a bend cuts off.
    QPointF corner() const {
        return shape == Shape::BendAfterVertical ? QPointF(from.x(), to.y()) : QPointF(to.x(), from.y());
    }
};

/// One edge's polyline.
struct Route {
    std::span<const QPointF> points;
    EdgeId edge = -1;
    int64_t trunk = 0; ///< Routes with the same number may run along each other.
    bool isDashed = false;
};

struct Wires {
    std::vector<Stroke> strokes;
    SpatialIndex index;
};

/// Rounds the right angles, and merges what the routes of a trunk have in common.
Wires makeWires(std::vector<Route> routes);

} // namespace opscope
