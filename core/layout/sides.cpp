// In a dense block each step reads all those before it, and with one trunk per tensor every branch crosses half of the
// trunks. Sending each wire down the left or the right of the block is the problem of a two-page book drawing: two
// wires on one side cross just if their spans of layers interleave.
#include "layout/level.h"

#include <algorithm>
#include <span>

namespace opscope::layered {
namespace {

/// A block is dense if it has this many nets that skip layers, with this many such wires each on average.
constexpr int32_t fewestNets = 8;
constexpr int32_t fewestWiresPerNet = 3;
/// The search compares every two wires of a block.
constexpr int32_t maxWires = 1200;

struct Arc {
    int32_t top = 0; ///< The layers of the source and the reader.
    int32_t bottom = 0;
    WireId wire = noId;
    int32_t side = 0;

    bool interleaves(const Arc& other) const {
        return top < other.top ? other.top < bottom && bottom < other.bottom
                               : other.top < top && top < other.bottom && other.bottom < bottom;
    }
};

std::vector<Arc> findArcs(const Level& level) {
    std::vector<Arc> arcs;
    for (WireId id = 0; id < std::ssize(level.wires); ++id) {
        const int32_t top = level.cells[level.nets[level.wires[id].net].source.cell].lastLayer;
        const int32_t bottom = level.cells[level.wires[id].reader.cell].firstLayer;
        if (bottom > top + 1)
            arcs.push_back({top, bottom, id});
    }
    std::ranges::sort(arcs, {}, [](const Arc& arc) { return std::pair(arc.top, arc.wire); });
    return arcs;
}

bool isDense(const Level& level, std::span<const Arc> block) {
    int32_t nets = 1;
    for (size_t index = 1; index < block.size(); ++index)
        nets += level.wires[block[index].wire].net != level.wires[block[index - 1].wire].net ? 1 : 0;
    return nets >= fewestNets && std::ssize(block) >= fewestWiresPerNet * nets && std::ssize(block) <= maxWires;
}

/// Starts with the arcs that centre on the middle half of the block on one side, which is how the best known drawings
/// of complete graphs go, and then moves single arcs across while that helps.
void chooseSides(std::span<Arc> block, int32_t bottom) {
    const int32_t top = block.front().top;
    for (Arc& arc : block)
        arc.side = 2 * std::abs(arc.top + arc.bottom - top - bottom) < bottom - top ? -1 : 1;
    constexpr int32_t maxPasses = 6;
    bool moved = true;
    for (int32_t pass = 0; pass < maxPasses && moved; ++pass) {
        moved = false;
        for (Arc& arc : block) {
            int32_t moreOnOwnSide = 0;
            for (const Arc& other : block)
                moreOnOwnSide += arc.interleaves(other) ? arc.side * other.side : 0;
            if (moreOnOwnSide > 0) {
                arc.side = -arc.side;
                moved = true;
            }
        }
    }
}

} // namespace

std::optional<Level> withSidesInDenseBlocks(const Level& level) {
    std::optional<Level> result;
    std::vector<Arc> arcs = findArcs(level);
    for (auto begin = arcs.begin(), end = begin; begin != arcs.end(); begin = end) {
        int32_t bottom = begin->bottom;
        for (; end != arcs.end() && end->top < bottom; ++end)
            bottom = std::max(bottom, end->bottom);
        const std::span<Arc> block(begin, end);
        if (!isDense(level, block))
            continue;
        chooseSides(block, bottom);
        if (!result)
            result = level;
        for (const Arc& arc : block)
            result->wires[arc.wire].side = arc.side < 0 ? Side::Left : Side::Right;
    }
    return result;
}

} // namespace opscope::layered
