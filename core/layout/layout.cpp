// Runs the stages on each level, then puts their coordinates together.
#include "layout/layout.h"

#include "base/text.h"
#include "layout/nesting.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace opscope {
namespace {

using namespace layered;

/// A sidestep ends this far above the layer, below the last track.
constexpr double sidestepEnd = 7;

/// Leaves out a point that lies on the straight line between its neighbours.
void extend(std::vector<QPointF>& points, const QPointF& point) {
    if (points.size() >= 2) {
        const QPointF& before = points[points.size() - 2];
        const QPointF& last = points.back();
        if ((before.x() == last.x() && last.x() == point.x()) || (before.y() == last.y() && last.y() == point.y()))
            points.pop_back();
    }
    points.push_back(point);
}

class Assembly {
public:
    Assembly(const Diagram& diagram, const Progress& progress)
        : m_diagram(diagram), m_progress(progress), m_nesting(nest(diagram, progress)),
          m_origins(m_nesting.levels.size()) {}

    Layout run() {
        orderLevels(m_nesting, m_progress);
        const auto top = static_cast<FrameId>(m_diagram.frames.size());
        for (FrameId frame = top - 1; frame >= 0; --frame) {
            if (m_nesting.frames[frame].cell != noId) {
                arrange(m_nesting.levels[frame]);
                fitFrame(frame);
            }
        }
        arrange(m_nesting.levels[top]);

        Layout layout;
        layout.size = inFlow({m_nesting.levels[top].width, m_nesting.levels[top].height()}, m_diagram.direction);
        for (FrameId frame = 0; frame < top; ++frame)
            layout.frames.push_back(placeFrame(frame));
        layout.boxes.reserve(m_diagram.boxes.size());
        for (BoxId box = 0; box < std::ssize(m_diagram.boxes); ++box) {
            const QSizeF& size = m_diagram.boxes[box].size;
            const QPointF halfAcross(inFlow(size, m_diagram.direction).width() / 2, 0);
            layout.boxes.emplace_back(onPage(positionOf(m_nesting.boxes[box]) - halfAcross), size);
        }
        layout.edges.reserve(m_diagram.edges.size());
        for (int32_t edge = 0; edge < std::ssize(m_diagram.edges); ++edge) {
            m_progress.throwIfCancelled();
            layout.edges.push_back({trace(edge), placeLabel(edge)});
        }
        return layout;
    }

private:
    Cell& cellAt(const CellRef& ref) { return m_nesting.levels[ref.level].cells[ref.cell]; }
    QPointF positionOf(const CellRef& ref) { return m_origins[ref.level] + QPointF(cellAt(ref).x, cellAt(ref).y); }
    QPointF onPage(const QPointF& point) const {
        return m_diagram.direction == Direction::TopToBottom ? point : point.transposed();
    }

    void arrange(Level& level) {
        for (Hop& hop : level.hops) {
            for (Port* port : {&hop.from, &hop.to}) {
                if (port->inner != noId)
                    port->offset = positionOf({level.cells[port->cell].inner, port->inner}).x();
            }
        }
        placeCells(level, m_progress);
        spreadPorts(level);
        routeHops(level, m_progress);
    }

    /// Sizes the frame's cell, and sets the origin of its level within it. The title has a strip along the top of the
    /// page; where edges come in through that strip, they pass to its right.
    void fitFrame(FrameId frame) {
        const Level& level = m_nesting.levels[frame];
        const QSizeF title = inFlow(m_diagram.frames[frame].title.expandedTo({0, 0}), m_diagram.direction);
        const double across = std::ceil(title.width()) + 2 * spacing::aroundTitle;
        const double along = std::ceil(title.height()) + 2 * spacing::aroundTitle;
        QPointF origin(spacing::insideFrame, spacing::insideFrame);
        if (m_diagram.direction == Direction::TopToBottom) {
            origin.ry() = std::max(origin.y(), along);
            for (const Cell& cell : level.cells) {
                if (cell.kind == Cell::Kind::Entry)
                    origin.rx() = std::max(origin.x(), across + spacing::aroundTitle - cell.x);
            }
        } else {
            origin.rx() = std::max(origin.x(), across);
        }
        m_origins[frame] = origin;
        Cell& cell = cellAt(m_nesting.frames[frame]);
        cell.steps = level.longestPath;
        cell.right = std::max(across, origin.x() + level.width + spacing::insideFrame);
        cell.height = std::max(along, origin.y() + level.height() + spacing::insideFrame);
    }

    /// The frame around it must have been placed.
    Layout::Frame placeFrame(FrameId frame) {
        const CellRef& ref = m_nesting.frames[frame];
        if (ref.cell == noId)
            return {};
        const QPointF corner = positionOf(ref);
        m_origins[frame] += corner;
        const QPointF inset(spacing::aroundTitle, spacing::aroundTitle);
        return {{onPage(corner), inFlow({cellAt(ref).right, cellAt(ref).height}, m_diagram.direction)},
                {onPage(corner + inset), m_diagram.frames[frame].title.expandedTo({0, 0})}};
    }

    QRectF placeLabel(int32_t edge) {
        const CellRef& holder = m_nesting.labels[edge];
        if (holder.cell == noId)
            return {};
        const QPointF below(spacing::besideLabel, cellAt(holder).height + spacing::aboveLabel);
        return {onPage(positionOf(holder) + below), m_diagram.edges[edge].label};
    }

    /// Between two hops an edge runs straight on, through lanes and borders, so its corners are all in the hops.
    std::vector<QPointF> trace(int32_t edge) {
        m_path.clear();
        for (WireRef ref = m_nesting.lastWires[edge]; ref.wire != noId;) {
            const Level& level = m_nesting.levels[ref.level];
            const Wire& wire = level.wires[ref.wire];
            m_path.emplace_back(ref.level, &level.hops[wire.lastHop]);
            if (wire.firstHop != wire.lastHop)
                m_path.emplace_back(ref.level, &level.hops[wire.firstHop]);
            ref = level.nets[wire.net].feed;
        }
        const CellRef& source = m_nesting.boxes[m_diagram.edges[edge].from];
        m_points = {positionOf(source) + QPointF(m_path.back().second->from.offset, cellAt(source).height)};
        for (const auto& [level, hop] : m_path | std::views::reverse)
            traceHop(level, *hop);
        extend(m_points, {m_points.back().x(), positionOf(m_nesting.boxes[m_diagram.edges[edge].to]).y()});
        for (QPointF& point : m_points)
            point = onPage(point);
        return m_points;
    }

    void traceHop(LevelId id, const Hop& hop) {
        const Level& level = m_nesting.levels[id];
        if (level.xOf(hop.from) == level.xOf(hop.to))
            return;
        const QPointF& origin = m_origins[id];
        const double x = origin.x() + level.xOf(hop.to);
        extend(m_points, {m_points.back().x(), origin.y() + hop.y});
        extend(m_points, {x + hop.sidestep, origin.y() + hop.y});
        if (hop.sidestep != 0) {
            const double y = origin.y() + level.layerTops[hop.channel] - sidestepEnd;
            extend(m_points, {x + hop.sidestep, y});
            extend(m_points, {x, y});
        }
    }

    const Diagram& m_diagram;
    const Progress& m_progress;
    Nesting m_nesting;
    std::vector<QPointF> m_origins; ///< Of each level: within its frame at first, then within the whole.
    std::vector<std::pair<LevelId, const Hop*>> m_path;
    std::vector<QPointF> m_points;
};

} // namespace

Layout layOut(const Diagram& diagram, const Progress& progress) {
    progress.report(Text::tr("Laying out the graph"));
    if (diagram.boxes.empty())
        return {.frames = std::vector<Layout::Frame>(diagram.frames.size()), .size = {0, 0}};
    return Assembly(diagram, progress).run();
}

} // namespace opscope
