// Gives the columns their x: packed against the longest one from both sides, then eased towards what they are joined
// to.
#include "base/id_lists.h"
#include "layout/columns.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace opscope::layered {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr int32_t easingRounds = 3;

double gapBetween(const Cell& left, const Cell& right) {
    if (left.isSolid() && right.isSolid())
        return spacing::betweenBoxes;
    return left.isSolid() || right.isSolid() ? spacing::besideLane : spacing::betweenLanes;
}

class Placement {
public:
    Placement(Level& level, const Columns& columns)
        : m_level(level), m_columns(columns), m_x(columns.lengths.size()),
          m_toRight(m_x.size(), columns.neighbours.size(),
                    [&](int32_t id) { return columnOf(columns.neighbours[id].left); }),
          m_toLeft(m_x.size(), columns.neighbours.size(),
                   [&](int32_t id) { return columnOf(columns.neighbours[id].right); }),
          m_hopEnds(m_x.size(), 2 * level.hops.size(), [&](int32_t end) {
              const ColumnId column = columnOf(portAt(end).cell);
              return column == columnOf(portAt(end ^ 1).cell) ? noId : column;
          }) {}

    void run(const Progress& progress) {
        sortFromLeft();
        pack();
        for (int32_t round = 0; round < easingRounds; ++round) {
            progress.throwIfCancelled();
            for (const ColumnId column : m_sorted)
                ease(column);
            for (const ColumnId column : m_sorted | std::views::reverse)
                ease(column);
        }
        moveCells();
    }

private:
    ColumnId columnOf(CellId cell) const { return m_columns.columnOf[cell]; }
    double xOf(CellId cell) const { return m_x[columnOf(cell)] + m_columns.shiftOf[cell]; }
    /// Hop h has the ends 2h and 2h + 1.
    const Port& portAt(int32_t end) const {
        return end % 2 == 0 ? m_level.hops[end / 2].from : m_level.hops[end / 2].to;
    }

    /// The least distance from the left cell's column to the right cell's.
    double distance(const Neighbours& pair) const {
        const Cell& left = m_level.cells[pair.left];
        const Cell& right = m_level.cells[pair.right];
        return m_columns.shiftOf[pair.left] + left.right + gapBetween(left, right) + right.left -
               m_columns.shiftOf[pair.right];
    }

    double leftmostFor(ColumnId column) const {
        double x = -unbounded;
        for (const int32_t id : m_toLeft[column])
            x = std::max(x, m_x[columnOf(m_columns.neighbours[id].left)] + distance(m_columns.neighbours[id]));
        return x;
    }

    double rightmostFor(ColumnId column) const {
        double x = unbounded;
        for (const int32_t id : m_toRight[column])
            x = std::min(x, m_x[columnOf(m_columns.neighbours[id].right)] - distance(m_columns.neighbours[id]));
        return x;
    }

    void sortFromLeft() {
        std::vector<size_t> waiting(m_x.size());
        for (ColumnId column = 0; column < std::ssize(m_x); ++column) {
            waiting[column] = m_toLeft[column].size();
            if (waiting[column] == 0)
                m_sorted.push_back(column);
        }
        for (size_t next = 0; next < m_sorted.size(); ++next) {
            for (const int32_t id : m_toRight[m_sorted[next]]) {
                const ColumnId right = columnOf(m_columns.neighbours[id].right);
                if (--waiting[right] == 0)
                    m_sorted.push_back(right);
            }
        }
    }

    /// The first pass leaves at minus infinity whatever is not to the right of the spine.
    void pack() {
        m_spine = static_cast<ColumnId>(std::ranges::max_element(m_columns.lengths) - m_columns.lengths.begin());
        for (const ColumnId column : m_sorted)
            m_x[column] = column == m_spine ? 0 : leftmostFor(column);
        for (const ColumnId column : m_sorted | std::views::reverse) {
            if (m_x[column] == -unbounded)
                m_x[column] = m_toRight[column].empty() ? 0 : rightmostFor(column);
        }
    }

    /// Moves the column as far as its neighbours allow towards the median of the far ends of its hops.
    void ease(ColumnId column) {
        if (column == m_spine || m_hopEnds[column].empty())
            return;
        m_wishes.clear();
        for (const int32_t end : m_hopEnds[column]) {
            const Port& near = portAt(end);
            const Port& far = portAt(end ^ 1);
            m_wishes.push_back(xOf(far.cell) + far.offset - near.offset - m_columns.shiftOf[near.cell]);
        }
        std::ranges::sort(m_wishes);
        const double low = m_wishes[(m_wishes.size() - 1) / 2];
        const double high = m_wishes[m_wishes.size() / 2];
        // Anywhere between the two medians is as short, but at either of them one more hop is straight.
        const double wish = m_x[column] - low <= high - m_x[column] ? low : high;
        m_x[column] = std::clamp(wish, leftmostFor(column), rightmostFor(column));
    }

    void moveCells() {
        double left = unbounded;
        for (CellId cell = 0; cell < std::ssize(m_level.cells); ++cell)
            left = std::min(left, xOf(cell) - m_level.cells[cell].left);
        for (CellId id = 0; id < std::ssize(m_level.cells); ++id) {
            Cell& cell = m_level.cells[id];
            cell.x = xOf(id) - left;
            m_level.width = std::max(m_level.width, cell.x + cell.right);
        }
    }

    Level& m_level;
    const Columns& m_columns;
    std::vector<double> m_x;
    IdLists m_toRight; ///< Pairs of neighbours by the column of the left one.
    IdLists m_toLeft;
    IdLists m_hopEnds; ///< Of the hops between two columns.
    std::vector<ColumnId> m_sorted;
    ColumnId m_spine = noId;
    std::vector<double> m_wishes;
};

} // namespace

void placeCells(Level& level, const Progress& progress) {
    const Columns columns = findColumns(level, progress);
    level.longestPath = columns.longestPath;
    Placement(level, columns).run(progress);
}

} // namespace opscope::layered
