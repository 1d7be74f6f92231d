// The left-to-right sequence of what lies in one layer. A sweep changes it from layer to layer in logarithmic time for
// each item that starts or ends, so the lanes that merely pass through cost nothing.
#pragma once

#include "ir/ids.h"

#include <array>
#include <cstddef>
#include <vector>

namespace opscope::layered {

/// A treap keyed by position. Items are the numbers below `capacity`, and each is inserted at most once.
class Row {
public:
    explicit Row(size_t capacity) : m_nodes(capacity) {}

    /// Returns the item that is now just before it, or noId.
    int32_t insert(int32_t item, int32_t position);
    void erase(int32_t item);
    int32_t positionOf(int32_t item) const;
    /// Where an item with this key belongs if the row is sorted by `keys`; if it nearly is, somewhere near.
    int32_t positionFor(int32_t key, const std::vector<int32_t>& keys) const;

private:
    struct Node {
        std::array<int32_t, 2> children{noId, noId};
        int32_t parent = noId;
        int32_t size = 1;
    };

    int32_t sizeOf(int32_t item) const { return item == noId ? 0 : m_nodes[item].size; }
    void replaceChild(int32_t parent, int32_t child, int32_t replacement);
    void rotateUp(int32_t item);

    std::vector<Node> m_nodes;
    int32_t m_root = noId;
};

} // namespace opscope::layered
