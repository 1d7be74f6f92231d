// Splits a diagram into levels, one for each frame and one for the top, and cuts its edges at the frames' borders.
#pragma once

#include "layout/layout.h"
#include "layout/level.h"

namespace opscope::layered {

struct CellRef {
    LevelId level = noId;
    CellId cell = noId;
};

struct Nesting {
    std::vector<Level> levels;
    std::vector<CellRef> boxes;
    std::vector<CellRef> frames; ///< In the level around each; invalid for one that holds no box.
    /// For each edge its last wire; Net::feed leads from there back to its first.
    std::vector<WireRef> lastWires;
    /// For each edge that shows a label, the cell that has room for it below its `height`.
    std::vector<CellRef> labels;
};

/// Across the flow, then along it.
inline QSizeF inFlow(const QSizeF& size, Direction direction) {
    return direction == Direction::TopToBottom ? size : size.transposed();
}

/// The cells of frames have no size yet.
Nesting nest(const Diagram& diagram, const Progress& progress);
/// Afterwards each level has its layers, lanes, hops and order.
void orderLevels(Nesting& nesting, const Progress& progress);

} // namespace opscope::layered
