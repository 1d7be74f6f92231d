// Ids index vectors; names are resolved once, at reading.
#pragma once

#include <compare>
#include <cstdint>

namespace opscope {

using GraphId = int32_t; ///< In Model::graphs.
using NodeId = int32_t;  ///< In Graph::nodes.
using ValueId = int32_t; ///< In Graph::values.

/// An omitted optional input or output, the producer of a value that has none, and so on.
constexpr int32_t noId = -1;
constexpr GraphId mainGraph = 0;

struct NodeRef {
    GraphId graph = mainGraph;
    NodeId node = noId;

    bool isValid() const { return node != noId; }
    auto operator<=>(const NodeRef&) const = default;
};

struct ValueRef {
    GraphId graph = mainGraph;
    ValueId value = noId;

    bool isValid() const { return value != noId; }
    auto operator<=>(const ValueRef&) const = default;
};

} // namespace opscope
