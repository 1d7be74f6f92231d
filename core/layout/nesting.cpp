#include "layout/nesting.h"

#include "base/id_lists.h"

#include <algorithm>
#include <cmath>

namespace opscope::layered {
namespace {

/// Ports keep this far from a box's corners.
constexpr double cornerRoom = 5;

class Nester {
public:
    explicit Nester(const Diagram& diagram)
        : m_diagram(diagram), m_top(static_cast<LevelId>(diagram.frames.size())), m_depths(m_top + 1),
          m_reached(m_top + 1, noId), m_lastRead(diagram.boxes.size()) {
        m_result.levels.resize(m_top + 1);
        m_result.frames.resize(m_top);
        m_result.lastWires.resize(diagram.edges.size());
        m_result.labels.resize(diagram.edges.size());
        for (LevelId level = 0; level < m_top; ++level)
            m_depths[level] = m_depths[parentOf(level)] + 1;
    }

    Nesting run(const Progress& progress) {
        for (const Diagram::Box& box : m_diagram.boxes)
            addBox(box);
        const auto& edges = m_diagram.edges;
        const IdLists leaving(m_diagram.boxes.size(), edges.size(), [&](int32_t id) { return edges[id].from; });
        std::vector<int32_t> sorted;
        for (BoxId box = 0; box < std::ssize(m_diagram.boxes); ++box) {
            progress.throwIfCancelled();
            sorted.assign(leaving[box].begin(), leaving[box].end());
            std::ranges::sort(sorted, {}, [&](int32_t id) { return std::pair(edges[id].tensor, id); });
            for (std::span<const int32_t> rest = sorted; !rest.empty();) {
                const int32_t tensor = edges[rest.front()].tensor;
                size_t count = 1;
                while (tensor != noId && count < rest.size() && edges[rest[count]].tensor == tensor)
                    ++count;
                addTensor(m_result.boxes[box], rest.first(count), count == sorted.size());
                rest = rest.subspan(count);
            }
        }
        return std::move(m_result);
    }

private:
    struct Read {
        int32_t tensor = noId;
        WireRef wire;
    };

    LevelId levelOf(FrameId frame) const { return frame == noId ? m_top : frame; }
    LevelId parentOf(LevelId level) const { return levelOf(m_diagram.frames[level].parent); }

    CellId addCell(LevelId level, const Cell& cell) {
        std::vector<Cell>& cells = m_result.levels[level].cells;
        cells.push_back(cell);
        return static_cast<CellId>(cells.size() - 1);
    }

    void addBox(const Diagram::Box& box) {
        const QSizeF size = inFlow(box.size, m_diagram.direction);
        const double half = std::ceil(size.width() / 2);
        const double reach = std::max(size.width() / 4, size.width() / 2 - cornerRoom);
        LevelId level = levelOf(box.frame);
        m_result.boxes.push_back(
            {level,
             addCell(level, {.steps = 1, .left = half, .right = half, .portReach = reach, .height = size.height()})});
        for (; level != m_top && m_result.frames[level].cell == noId; level = parentOf(level)) {
            const LevelId parent = parentOf(level);
            m_result.frames[level] = {parent, addCell(parent, {.kind = Cell::Kind::Frame, .inner = level})};
        }
    }

    /// From now on this is the current tensor's net in that level.
    void addNet(LevelId level, const Port& source, const WireRef& feed) {
        const auto next = static_cast<WireId>(m_result.levels[level].wires.size());
        m_result.levels[level].nets.push_back({source, feed, next, next});
        m_reached[level] = m_tensor;
    }

    WireRef addWire(LevelId id, const Port& reader) {
        Level& level = m_result.levels[id];
        level.wires.push_back({.net = static_cast<NetId>(level.nets.size() - 1), .reader = reader});
        return {id, level.nets.back().endWire++};
    }

    void addTensor(const CellRef& source, std::span<const int32_t> edges, bool isSoleOutput) {
        ++m_tensor;
        m_outermost = source.level;
        addNet(source.level, {source.cell}, {});
        const auto labelled =
            std::ranges::find_if(edges, [&](int32_t id) { return !m_diagram.edges[id].label.isEmpty(); });
        if (labelled != edges.end())
            addLabel(*labelled, source, isSoleOutput);
        for (const int32_t edge : edges) {
            const BoxId box = m_diagram.edges[edge].to;
            // A collapsed group may read one tensor hundreds of times, and one line says as much.
            if (m_lastRead[box].tensor != m_tensor) {
                const CellRef& reader = m_result.boxes[box];
                reach(reader.level);
                m_lastRead[box] = {m_tensor, addWire(reader.level, {reader.cell})};
            }
            m_result.lastWires[edge] = m_lastRead[box].wire;
        }
    }

    void addLabel(int32_t edge, CellRef holder, bool isSoleOutput) {
        if (!isSoleOutput) {
            holder.cell = addCell(holder.level, {.kind = Cell::Kind::Label});
            addNet(holder.level, {holder.cell}, addWire(holder.level, {holder.cell}));
        }
        const QSizeF size = inFlow(m_diagram.edges[edge].label, m_diagram.direction);
        Cell& cell = m_result.levels[holder.level].cells[holder.cell];
        cell.right = std::max(cell.right, spacing::besideLabel + std::ceil(size.width()));
        cell.labelHeight = spacing::aboveLabel + size.height();
        m_result.labels[edge] = holder;
    }

    /// Leads the current tensor out of and into frames until it has a net in `level`. It passes each border once.
    void reach(LevelId level) {
        m_toEnter.clear();
        while (m_reached[level] != m_tensor) {
            if (m_depths[level] > m_depths[m_outermost]) {
                m_toEnter.push_back(level);
                level = parentOf(level);
                continue;
            }
            const CellRef& frame = m_result.frames[m_outermost];
            const CellId exit = addCell(m_outermost, {.kind = Cell::Kind::Exit});
            addNet(frame.level, {frame.cell, exit}, addWire(m_outermost, {exit}));
            m_outermost = frame.level;
        }
        for (; !m_toEnter.empty(); m_toEnter.pop_back()) {
            const LevelId inner = m_toEnter.back();
            const CellRef& frame = m_result.frames[inner];
            const CellId entry = addCell(inner, {.kind = Cell::Kind::Entry});
            addNet(inner, {entry}, addWire(frame.level, {frame.cell, entry}));
        }
    }

    const Diagram& m_diagram;
    LevelId m_top;
    std::vector<int32_t> m_depths;
    int32_t m_tensor = 0;           ///< Counts the tensors as they are added.
    LevelId m_outermost = noId;     ///< How far out the current one has come.
    std::vector<int32_t> m_reached; ///< For each level, the last tensor that got a net there.
    std::vector<Read> m_lastRead;   ///< For each box.
    std::vector<LevelId> m_toEnter;
    Nesting m_result;
};

} // namespace

Nesting nest(const Diagram& diagram, const Progress& progress) {
    return Nester(diagram).run(progress);
}

} // namespace opscope::layered
