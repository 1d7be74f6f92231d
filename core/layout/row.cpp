#include "layout/row.h"

namespace opscope::layered {
namespace {

/// A hash in place of a random number keeps the tree balanced and the layout deterministic.
uint32_t priorityOf(int32_t item) {
    uint32_t bits = static_cast<uint32_t>(item) * 0x9E3779B1U;
    bits ^= bits >> 15U;
    return bits * 0x85EBCA6BU;
}

} // namespace

int32_t Row::insert(int32_t item, int32_t position) {
    int32_t before = noId;
    int32_t* link = &m_root;
    while (*link != noId) {
        const int32_t at = *link;
        Node& node = m_nodes[at];
        ++node.size;
        const int32_t leftSize = sizeOf(node.children[0]);
        const bool goesRight = position > leftSize;
        if (goesRight) {
            position -= leftSize + 1;
            before = at;
        }
        m_nodes[item].parent = at;
        link = &node.children[goesRight ? 1 : 0];
    }
    *link = item;
    while (m_nodes[item].parent != noId && priorityOf(item) > priorityOf(m_nodes[item].parent))
        rotateUp(item);
    return before;
}

void Row::erase(int32_t item) {
    const auto& [left, right] = m_nodes[item].children;
    while (left != noId && right != noId)
        rotateUp(priorityOf(left) > priorityOf(right) ? left : right);
    replaceChild(m_nodes[item].parent, item, left != noId ? left : right);
    for (int32_t above = m_nodes[item].parent; above != noId; above = m_nodes[above].parent)
        --m_nodes[above].size;
}

int32_t Row::positionOf(int32_t item) const {
    int32_t position = sizeOf(m_nodes[item].children[0]);
    for (int32_t above = m_nodes[item].parent; above != noId; item = above, above = m_nodes[item].parent) {
        if (m_nodes[above].children[1] == item)
            position += sizeOf(m_nodes[above].children[0]) + 1;
    }
    return position;
}

int32_t Row::positionFor(int32_t key, const std::vector<int32_t>& keys) const {
    int32_t position = 0;
    for (int32_t at = m_root; at != noId;) {
        const bool goesRight = keys[at] < key;
        if (goesRight)
            position += sizeOf(m_nodes[at].children[0]) + 1;
        at = m_nodes[at].children[goesRight ? 1 : 0];
    }
    return position;
}

void Row::replaceChild(int32_t parent, int32_t child, int32_t replacement) {
    if (parent == noId)
        m_root = replacement;
    else
        m_nodes[parent].children[m_nodes[parent].children[0] == child ? 0 : 1] = replacement;
    if (replacement != noId)
        m_nodes[replacement].parent = parent;
}

void Row::rotateUp(int32_t item) {
    Node& node = m_nodes[item];
    const int32_t parent = node.parent;
    Node& above = m_nodes[parent];
    const size_t innerSide = above.children[0] == item ? 1 : 0;
    replaceChild(parent, item, node.children[innerSide]);
    replaceChild(above.parent, parent, item);
    node.children[innerSide] = parent;
    above.parent = item;
    node.size = above.size;
    above.size = 1 + sizeOf(above.children[0]) + sizeOf(above.children[1]);
}

} // namespace opscope::layered
