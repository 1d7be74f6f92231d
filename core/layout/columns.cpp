#include "layout/columns.h"

#include "base/id_lists.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace opscope::layered {
namespace {

/// A path that goes on outside the frame counts as this much longer, to win over the few boxes that prepare a weight.
constexpr int32_t stepsOutside = 4;

class ColumnFinder {
public:
    explicit ColumnFinder(const Level& level)
        : m_level(level),
          m_starting(level.layerCount, level.cells.size(), [&](CellId id) { return level.cells[id].firstLayer; }),
          m_ending(level.layerCount, level.cells.size(), [&](CellId id) { return level.cells[id].lastLayer; }),
          m_hops(level.layerCount, level.hops.size(),
                 [&](HopId id) { return level.hops[id].kind == Hop::Kind::Down ? level.hops[id].channel : noId; }),
          m_stepsAbove(level.cells.size()), m_stepsBelow(level.cells.size()) {
        m_columns.columnOf.resize(level.cells.size(), noId);
        m_columns.shiftOf.resize(level.cells.size());
    }

    Columns run(const Progress& progress) {
        measurePaths();
        for (int32_t layer = 0; layer < m_level.layerCount; ++layer) {
            progress.throwIfCancelled();
            straighten(layer);
            for (const CellId cell : m_starting[layer])
                enter(cell);
            for (const CellId cell : m_ending[layer])
                m_row.erase(orderOf(cell));
        }
        return std::move(m_columns);
    }

private:
    /// The greater goes first.
    struct Candidate {
        bool isChain;
        int32_t pathLength;
        bool joinsBoxes;
        int32_t columnLength;
        int32_t centrality;
        /// Of the hops between two frames, the one that shifts the lower least: a stack of them must not drift.
        double alignment;
        HopId hop;

        auto operator<=>(const Candidate&) const = default;
    };

    int32_t orderOf(CellId cell) const { return m_level.cells[cell].order; }
    int32_t stepsIn(CellId cell) const { return m_level.cells[cell].steps; }

    void measurePaths() {
        for (const Opening& opening : m_level.openings) {
            const bool isEntry = m_level.cells[opening.cell].kind == Cell::Kind::Entry;
            (isEntry ? m_stepsAbove : m_stepsBelow)[opening.cell] = stepsOutside;
        }
        const auto extend = [&](std::vector<int32_t>& steps, CellId from, CellId to) {
            steps[to] = std::max(steps[to], steps[from] + stepsIn(from));
        };
        for (int32_t channel = 0; channel < m_level.layerCount; ++channel) {
            for (const HopId id : m_hops[channel])
                extend(m_stepsAbove, m_level.hops[id].from.cell, m_level.hops[id].to.cell);
            for (const HopId id : m_hops[m_level.layerCount - 1 - channel])
                extend(m_stepsBelow, m_level.hops[id].to.cell, m_level.hops[id].from.cell);
        }
    }

    /// The row holds just the lanes that pass through the channel.
    bool crossesLane(CellId upper, CellId lower) const {
        const int32_t right = std::max(orderOf(upper), orderOf(lower));
        const auto lane = m_row.lower_bound(std::min(orderOf(upper), orderOf(lower)));
        return lane != m_row.end() && lane->first <= right;
    }

    void findCandidates(int32_t channel) {
        m_candidates.clear();
        for (const HopId id : m_hops[channel]) {
            const CellId upper = m_level.hops[id].from.cell;
            const CellId lower = m_level.hops[id].to.cell;
            if (crossesLane(upper, lower))
                continue;
            const bool joinsFrames = m_level.cells[upper].inner != noId && m_level.cells[lower].inner != noId;
            const double shift = joinsFrames ? m_level.hops[id].from.offset - m_level.hops[id].to.offset : 0;
            const int32_t path = m_stepsAbove[upper] + stepsIn(upper) + stepsIn(lower) + m_stepsBelow[lower];
            m_candidates.push_back({.isChain = orderOf(upper) == orderOf(lower),
                                    .pathLength = path,
                                    .joinsBoxes = m_level.cells[upper].isSolid() && m_level.cells[lower].isSolid(),
                                    .columnLength = m_columns.lengths[m_columns.columnOf[upper]],
                                    .alignment = -std::abs(shift),
                                    .hop = id});
        }
        markCentral(&Hop::from, &Hop::to);
        // A layer's caches count on the way in as they do on the way out, or a stack of layers would drift sideways.
        const auto isFromInput = [&](const Candidate& candidate) {
            const CellId upper = m_level.hops[candidate.hop].from.cell;
            return m_level.cells[upper].kind == Cell::Kind::Box && m_stepsAbove[upper] == 0;
        };
        if (!m_level.openings.empty() && std::ranges::any_of(m_candidates, isFromInput))
            markCentral(&Hop::to, &Hop::from);
        std::ranges::sort(m_candidates, std::greater());
    }

    /// Among equal branches of a fan, the middle one is the straight one.
    void markCentral(Port Hop::* hub, Port Hop::* tip) {
        const auto ends = [&](const Candidate& candidate) {
            const Hop& hop = m_level.hops[candidate.hop];
            return std::tuple(orderOf((hop.*hub).cell), orderOf((hop.*tip).cell), candidate.hop);
        };
        std::ranges::sort(m_candidates, {}, ends);
        for (auto first = m_candidates.begin(); first != m_candidates.end();) {
            const auto end = std::find_if(first, m_candidates.end(), [&](const Candidate& other) {
                return std::get<0>(ends(other)) != std::get<0>(ends(*first));
            });
            for (auto each = first; each != end; ++each)
                each->centrality += static_cast<int32_t>(std::min(each - first, end - each - 1));
            first = end;
        }
    }

    void straighten(int32_t channel) {
        findCandidates(channel);
        m_straight.clear();
        for (const Candidate& candidate : m_candidates) {
            const Hop& hop = m_level.hops[candidate.hop];
            const int32_t upper = orderOf(hop.from.cell);
            const int32_t lower = orderOf(hop.to.cell);
            const auto right = m_straight.lower_bound(upper);
            if (right != m_straight.end() && (right->first == upper || right->second <= lower))
                continue;
            if (right != m_straight.begin() && std::prev(right)->second >= lower)
                continue;
            m_straight.emplace_hint(right, upper, lower);
            m_columns.columnOf[hop.to.cell] = m_columns.columnOf[hop.from.cell];
            m_columns.shiftOf[hop.to.cell] = m_columns.shiftOf[hop.from.cell] + hop.from.offset - hop.to.offset;
        }
    }

    void enter(CellId cell) {
        ColumnId& column = m_columns.columnOf[cell];
        if (column == noId) {
            column = static_cast<ColumnId>(m_columns.lengths.size());
            m_columns.lengths.push_back(0);
        }
        // An entry counts, so that a frame is left in line with where it was entered.
        m_columns.lengths[column] += m_level.cells[cell].kind == Cell::Kind::Entry ? 1 : stepsIn(cell);
        m_columns.longestPath = std::max(m_columns.longestPath, m_stepsAbove[cell] + stepsIn(cell));
        const auto at = m_row.emplace(orderOf(cell), cell).first;
        if (at != m_row.begin())
            m_columns.neighbours.push_back({std::prev(at)->second, cell});
        if (std::next(at) != m_row.end())
            m_columns.neighbours.push_back({cell, std::next(at)->second});
    }

    const Level& m_level;
    IdLists m_starting;
    IdLists m_ending;
    IdLists m_hops;                    ///< Those that lead down, by channel.
    std::vector<int32_t> m_stepsAbove; ///< On the longest path to each cell.
    std::vector<int32_t> m_stepsBelow;
    std::map<int32_t, CellId> m_row;       ///< By order.
    std::map<int32_t, int32_t> m_straight; ///< The orders of both ends of the channel's straight hops.
    std::vector<Candidate> m_candidates;
    Columns m_columns;
};

} // namespace

Columns findColumns(const Level& level, const Progress& progress) {
    return ColumnFinder(level).run(progress);
}

} // namespace opscope::layered
