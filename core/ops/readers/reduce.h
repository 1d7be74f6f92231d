// Which axes ReduceSum and its kin work along, in any opset.
#pragma once

#include "ops/node_view.h"

namespace opscope {

struct ReducedAxes {
    /// Counted from the front, each once, in the node's order. Empty if it reduces nothing.
    Dims axes;
    bool keepsDims = true;
};

/// Throws Error if the axes are computed or out of range, or the input's rank is unknown.
ReducedAxes readReduce(const NodeView& view);

} // namespace opscope
