#include "ops/readers/reduce.h"

#include <algorithm>

namespace opscope {

ReducedAxes readReduce(const NodeView& view) {
    const int64_t rank = view.rankOf(0);
    Dims axes;
    for (const int64_t given : view.integers("axes", 1)) {
        // ONNX Runtime reduces an axis once, however often it is named.
        if (const int64_t axis = checkedAxis(given, rank); std::ranges::count(axes, axis) == 0)
            axes.push_back(axis);
    }
    if (axes.empty() && view.node.intOr("noop_with_empty_axes", 0) == 0)
        axes = axesFrom(0, rank);
    return {std::move(axes), view.node.intOr("keepdims", 1) != 0};
}

} // namespace opscope
