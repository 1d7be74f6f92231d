#include "render/spatial_index.h"

#include <algorithm>
#include <bit>

namespace opscope {
namespace {

constexpr size_t fanOut = 16;

/// The low 28 bits, with a zero before each.
uint64_t spread(double coordinate) {
    auto bits = static_cast<uint64_t>(std::clamp(coordinate / 32, 0.0, double{(1 << 28) - 1}));
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

/// By size first, so that one long edge does not stretch a cell of small boxes; then along the Z-order curve.
uint64_t sortKey(const QRectF& item) {
    const uint64_t sizeClass = std::bit_width(static_cast<uint64_t>(std::max(item.width(), item.height()))) / 3;
    return sizeClass << 56 | spread(item.center().y()) << 1 | spread(item.center().x());
}

} // namespace

SpatialIndex::SpatialIndex(const std::vector<QRectF>& items) {
    std::vector<std::pair<uint64_t, int32_t>> order;
    order.reserve(items.size());
    for (int32_t position = 0; position < std::ssize(items); ++position)
        order.emplace_back(sortKey(items[position]), position);
    std::ranges::stable_sort(order, {}, &std::pair<uint64_t, int32_t>::first);

    m_levels.emplace_back().reserve(items.size());
    m_positions.reserve(items.size());
    for (const auto& [key, position] : order) {
        const QRectF& item = items[position];
        m_levels[0].push_back(
            {item.left(), item.top(), item.right(), item.bottom(), std::max(item.width(), item.height())});
        m_positions.push_back(position);
    }
    while (m_levels.back().size() > fanOut) {
        std::vector<Cell> level;
        for (size_t index = 0; index < m_levels.back().size(); ++index) {
            const Cell& cell = m_levels.back()[index];
            Cell& all = index % fanOut == 0 ? level.emplace_back(cell) : level.back();
            all = {std::min(all.left, cell.left), std::min(all.top, cell.top), std::max(all.right, cell.right),
                   std::max(all.bottom, cell.bottom), std::max(all.largest, cell.largest)};
        }
        m_levels.push_back(std::move(level));
    }
}

std::vector<int32_t> SpatialIndex::query(const QRectF& area, double leastSize) const {
    std::vector<int32_t> found;
    if (m_levels.empty())
        return found;
    std::vector<std::pair<size_t, size_t>> pending; // A level, and the first cell of a run in it.
    pending.reserve(4 * fanOut);
    pending.emplace_back(m_levels.size() - 1, 0);
    while (!pending.empty()) {
        const auto [level, first] = pending.back();
        pending.pop_back();
        const std::vector<Cell>& cells = m_levels[level];
        for (size_t index = first; index < std::min(first + fanOut, cells.size()); ++index) {
            const Cell& cell = cells[index];
            if (cell.top > area.bottom() || cell.bottom < area.top() || cell.left > area.right() ||
                cell.right < area.left() || cell.largest < leastSize)
                continue;
            if (level == 0)
                found.push_back(m_positions[index]);
            else
                pending.emplace_back(level - 1, index * fanOut);
        }
    }
    return found;
}

} // namespace opscope
