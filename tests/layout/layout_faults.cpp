#include "layout_faults.h"

#include "base/text.h"

#include <map>

namespace opscope {
namespace {

constexpr double slack = 1e-6;

QRectF grown(const QRectF& rect, double by) {
    return rect.adjusted(-by, -by, by, by);
}

/// Unlike QRectF::intersects, this works for the flat rectangle around a segment.
bool meet(const QRectF& one, const QRectF& other) {
    return one.left() < other.right() - slack && other.left() < one.right() - slack &&
           one.top() < other.bottom() - slack && other.top() < one.bottom() - slack;
}

bool isInFrame(const Diagram& diagram, FrameId inner, FrameId frame) {
    while (inner != noId && inner != frame)
        inner = diagram.frames[inner].parent;
    return inner == frame;
}

struct Segment {
    size_t edge;
    QRectF span;
};

std::vector<Segment> segmentsOf(const Layout& layout) {
    std::vector<Segment> segments;
    for (size_t edge = 0; edge < layout.edges.size(); ++edge) {
        const std::vector<QPointF>& points = layout.edges[edge].points;
        for (size_t index = 1; index < points.size(); ++index)
            segments.push_back({edge, QRectF(points[index - 1], points[index]).normalized()});
    }
    return segments;
}

/// Boxes, labels and titles: what nothing else may touch.
std::vector<QRectF> solidsOf(const Layout& layout) {
    std::vector<QRectF> solids = layout.boxes;
    for (const Layout::Edge& edge : layout.edges)
        solids.push_back(edge.label);
    for (const Layout::Frame& frame : layout.frames)
        solids.push_back(frame.title);
    std::erase_if(solids, [](const QRectF& solid) { return solid.isNull(); });
    return solids;
}

QString findOverlap(const Layout& layout) {
    const QRectF page = grown({{0, 0}, layout.size}, slack);
    const std::vector<QRectF> solids = solidsOf(layout);
    const std::vector<Segment> segments = segmentsOf(layout);
    for (size_t index = 0; index < solids.size(); ++index) {
        if (!page.contains(solids[index]))
            return fill("solid %1 is off the page", index);
        for (size_t other = 0; other < index; ++other) {
            if (meet(solids[index], solids[other]))
                return fill("solids %1 and %2 overlap", other, index);
        }
        for (const Segment& segment : segments) {
            if (meet(segment.span, solids[index]))
                return fill("edge %1 runs through solid %2", segment.edge, index);
        }
    }
    for (const Segment& segment : segments) {
        if (!page.contains(segment.span.topLeft()) || !page.contains(segment.span.bottomRight()))
            return fill("edge %1 is off the page", segment.edge);
        if (segment.span.width() > slack && segment.span.height() > slack)
            return fill("edge %1 is slanted", segment.edge);
    }
    return {};
}

QString findEdgeFault(const Diagram& diagram, const Layout& layout) {
    const auto isOnOutline = [&](const QPointF& point, BoxId box) {
        return grown(layout.boxes[box], slack).contains(point) && !grown(layout.boxes[box], -slack).contains(point);
    };
    std::map<std::pair<BoxId, int64_t>, std::pair<int, int>> labels; // For each trunk: wanted, placed.
    for (int64_t index = 0; index < std::ssize(diagram.edges); ++index) {
        const Diagram::Edge& edge = diagram.edges[index];
        const auto& [points, label] = layout.edges[index];
        if (points.size() < 2 || !isOnOutline(points.front(), edge.from) || !isOnOutline(points.back(), edge.to))
            return fill("edge %1 does not join its boxes", index);
        if (!label.isNull() && label.size() != edge.label)
            return fill("the label of edge %1 has another size", index);
        auto& [wanted, placed] = labels[{edge.from, edge.tensor != noId ? edge.tensor : -1 - index}];
        wanted |= edge.label.isEmpty() ? 0 : 1;
        placed += label.isNull() ? 0 : 1;
    }
    for (const auto& [trunk, counts] : labels) {
        if (counts.first != counts.second)
            return fill("a trunk from box %1 has %2 labels", trunk.first, counts.second);
    }
    return {};
}

QString findFrameFault(const Diagram& diagram, const Layout& layout, FrameId frame) {
    const QRectF& outline = layout.frames[frame].outline;
    const auto holds = [&](BoxId box) { return isInFrame(diagram, diagram.boxes[box].frame, frame); };
    bool isEmpty = true;
    for (BoxId box = 0; box < std::ssize(diagram.boxes); ++box) {
        isEmpty = isEmpty && !holds(box);
        if (holds(box) ? !outline.contains(layout.boxes[box]) : outline.intersects(layout.boxes[box]))
            return fill("box %1 is on the wrong side of frame %2", box, frame);
    }
    if (isEmpty)
        return outline.isNull() ? QString() : fill("the empty frame %1 has an outline", frame);
    if (!outline.contains(layout.frames[frame].title))
        return fill("the title of frame %1 is outside it", frame);
    for (FrameId other = frame + 1; other < std::ssize(diagram.frames); ++other) {
        const QRectF& inner = layout.frames[other].outline;
        if (!inner.isNull() && (isInFrame(diagram, other, frame) ? !outline.contains(inner) : meet(outline, inner)))
            return fill("frame %1 is on the wrong side of frame %2", other, frame);
    }
    for (const Segment& segment : segmentsOf(layout)) {
        const Diagram::Edge& edge = diagram.edges[segment.edge];
        if (!holds(edge.from) && !holds(edge.to) && meet(segment.span, outline))
            return fill("edge %1 strays into frame %2", segment.edge, frame);
    }
    return {};
}

} // namespace

QString findFault(const Diagram& diagram, const Layout& layout) {
    if (layout.boxes.size() != diagram.boxes.size() || layout.edges.size() != diagram.edges.size() ||
        layout.frames.size() != diagram.frames.size())
        return "something is missing";
    for (size_t box = 0; box < diagram.boxes.size(); ++box) {
        if (layout.boxes[box].size() != diagram.boxes[box].size)
            return fill("box %1 has another size", box);
    }
    QString fault = findEdgeFault(diagram, layout);
    for (FrameId frame = 0; fault.isEmpty() && frame < std::ssize(diagram.frames); ++frame)
        fault = findFrameFault(diagram, layout, frame);
    return fault.isEmpty() ? findOverlap(layout) : fault;
}

int countEdgeCrossings(const Diagram& diagram, const Layout& layout) {
    const std::vector<Segment> segments = segmentsOf(layout);
    int count = 0;
    for (size_t index = 0; index < segments.size(); ++index) {
        for (size_t other = 0; other < index; ++other) {
            if (diagram.edges[segments[index].edge].from != diagram.edges[segments[other].edge].from &&
                meet(segments[index].span, segments[other].span))
                ++count;
        }
    }
    return count;
}

} // namespace opscope
