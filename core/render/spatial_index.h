// Finds the rectangles that touch an area without looking at the others.
#pragma once

#include <QRectF>

#include <cstdint>
#include <vector>

namespace opscope {

/// A packed R-tree. Rectangles of zero width or height count too.
class SpatialIndex {
public:
    SpatialIndex() = default;
    explicit SpatialIndex(const std::vector<QRectF>& items);

    /// The positions in `items` of those that touch `area`, in no particular order. An item that is both narrower
    /// and lower than `leastSize` is left out.
    std::vector<int32_t> query(const QRectF& area, double leastSize = 0) const;

private:
    struct Cell {
        double left, top, right, bottom;
        double largest; ///< The longest side of any item inside.
    };

    /// The items first; each later level has one cell for each run of cells of the level before.
    std::vector<std::vector<Cell>> m_levels;
    std::vector<int32_t> m_positions;
};

} // namespace opscope
