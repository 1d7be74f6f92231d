// The multiply-accumulates of one node.
#pragma once

#include "ops/node_view.h"

namespace opscope {

struct NodeMacs {
    SizeExpr count = 0;        ///< May be unknown.
    bool isLowerBound = false; ///< The data decides how much comes on top.
};

/// For one run of a working node, without its subgraphs. A node that has a fault did not pass the checks that a contrib
/// operator's readers rely on.
NodeMacs macsOf(const NodeView& view, bool hasFault);

/// The elements that a packed input stands for; nothing for any other input. The node must have no fault.
std::optional<int64_t> unpackedCount(const NodeView& view, size_t input);

} // namespace opscope
