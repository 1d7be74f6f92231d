// Which hops run straight down. The cells that they join form a column, which is placed as one.
#pragma once

#include "layout/level.h"

namespace opscope::layered {

using ColumnId = int32_t;

/// Two cells that are side by side in some layer.
struct Neighbours {
    CellId left = noId;
    CellId right = noId;
};

struct Columns {
    std::vector<ColumnId> columnOf; ///< For each cell.
    std::vector<double> shiftOf;    ///< For each cell, from its column's x to its own; the ports of frames cause it.
    std::vector<int32_t> lengths;   ///< For each column, its steps and entries.
    int32_t longestPath = 0;        ///< Through the level, in steps.
    /// Enough pairs to keep all cells apart. As no two columns cross, these form no cycle among the columns.
    std::vector<Neighbours> neighbours;
};

/// Chains are always straight, and the longest path through the level is wherever no chain or lane is in its way.
Columns findColumns(const Level& level, const Progress& progress);

} // namespace opscope::layered
