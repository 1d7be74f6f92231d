// Most contrib operators are a standard one that is quantized, fused with its neighbours or given another layout. That
// twin's rules and readers give their shapes, and their costs.
#pragma once

#include "ops/operation.h"

namespace opscope::contrib {

/// A standard node of the same shapes. It does not compute the same numbers, and its inputs keep their element types.
struct StandardTwin {
    /// The node alone. Value `i` is its input `i`, with the channels first, transposed and unpacked as the twin reads
    /// it. Its outputs have what is known of the contrib node's.
    Graph graph;
    std::vector<ValueId> sources; ///< By input: the contrib node's value, or noId for one that is made up.
    bool hasChannelsLast = false; ///< Of the contrib node's results.

    Node& node() { return graph.nodes[0]; }
    const Node& node() const { return graph.nodes[0]; }
    NodeView view() const { return {graph, node()}; }
};

/// For a node that has passed checkNode; nothing unless it is a contrib operator with a twin. Throws Error if it is
/// malformed.
std::optional<StandardTwin> readTwin(const NodeView& view);

/// Empty if there is no twin.
Types inferByTwin(const Operation& operation);

} // namespace opscope::contrib
