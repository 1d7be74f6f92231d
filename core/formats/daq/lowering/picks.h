// Picking any positions along a stored axis with few slices: the one mechanism behind slicing, gathering, padding,
// resizing and dilation.
#pragma once

#include "formats/daq/lowering/builder.h"

namespace opscope::convert {

/// Positions along an axis; `outside` stands for a filler value.
using Positions = std::vector<int64_t>;
constexpr int64_t outside = -1;

/// Throws Refusal for an axis too long to list.
void requireListable(int64_t count);

/// `position(i)` for each i below `count`.
template <typename Position>
Positions listPositions(int64_t count, Position position) {
    requireListable(count);
    Positions positions(count);
    for (int64_t i = 0; i < count; ++i)
        positions[i] = position(i);
    return positions;
}

/// How many slices `pick` needs at most.
int64_t countSlices(const Positions& positions);

OperandId pick(DaqProgramBuilder& builder, OperandId x, int axis, const Positions& positions, float filler);

} // namespace opscope::convert
