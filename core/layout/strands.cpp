#include "layout/strands.h"

#include <algorithm>

namespace opscope::layered {
namespace {

/// Numbers the strands in the order of their top cells.
std::vector<StrandId> numberStrands(const Level& level) {
    std::vector<int32_t> hopsAbove(level.cells.size());
    std::vector<int32_t> hopsBelow(level.cells.size());
    for (const Hop& hop : level.hops) {
        ++(hop.kind == Hop::Kind::TurnDown ? hopsAbove : hopsBelow)[hop.from.cell];
        ++(hop.kind == Hop::Kind::TurnUp ? hopsBelow : hopsAbove)[hop.to.cell];
    }
    std::vector<CellId> next(level.cells.size(), noId); // Down each cell's chain.
    std::vector<bool> isTop(next.size(), true);
    for (const Hop& hop : level.hops) {
        if (hop.kind == Hop::Kind::Down && hopsBelow[hop.from.cell] == 1 && hopsAbove[hop.to.cell] == 1) {
            next[hop.from.cell] = hop.to.cell;
            isTop[hop.to.cell] = false;
        }
    }
    std::vector<StrandId> strandOf(next.size());
    StrandId count = 0;
    for (CellId top = 0; top < std::ssize(next); ++top) {
        if (!isTop[top])
            continue;
        for (CellId cell = top; cell != noId; cell = next[cell])
            strandOf[cell] = count;
        ++count;
    }
    return strandOf;
}

std::vector<Strand> findStrands(const Level& level, const std::vector<StrandId>& strandOf) {
    std::vector<Strand> strands(std::ranges::max(strandOf) + 1, {.firstLayer = level.layerCount + 1});
    for (CellId cell = 0; cell < std::ssize(strandOf); ++cell) {
        Strand& strand = strands[strandOf[cell]];
        strand.firstLayer = std::min(strand.firstLayer, level.cells[cell].firstLayer + 1);
        strand.lastLayer = std::max(strand.lastLayer, level.cells[cell].lastLayer + 1);
        if (level.cells[cell].side != Side::Either)
            strand.side = level.cells[cell].side;
    }
    for (const Hop& hop : level.hops) {
        const StrandId from = strandOf[hop.from.cell];
        const StrandId to = strandOf[hop.to.cell];
        if (hop.kind == Hop::Kind::TurnUp)
            strands[to].bottomTurn = from;
        else if (hop.kind == Hop::Kind::TurnDown && hop.channel + 1 == strands[from].firstLayer)
            strands[from].topTurn = to;
    }
    strands.push_back({0, 0});
    strands.push_back({level.layerCount + 1, level.layerCount + 1});
    return strands;
}

/// The last two strands are the outside.
std::vector<Link> findLinks(const Level& level, const std::vector<StrandId>& strandOf, StrandId strandCount) {
    std::vector<Link> links;
    for (const Hop& hop : level.hops) {
        const StrandId upper = strandOf[hop.from.cell];
        const StrandId lower = strandOf[hop.to.cell];
        if (hop.kind == Hop::Kind::Down && upper != lower)
            links.push_back({upper, lower, hop.channel + 1, hop.wireCount});
    }
    std::vector<double> places(level.openings.size());
    std::ranges::transform(level.openings, places.begin(), &Opening::place);
    std::ranges::sort(places);
    for (const Opening& opening : level.openings) {
        const auto rank = static_cast<float>(std::ranges::lower_bound(places, opening.place) - places.begin());
        const float port = (rank + 0.5F) / static_cast<float>(places.size()) - 0.5F;
        const StrandId inside = strandOf[opening.cell];
        if (level.cells[opening.cell].kind == Cell::Kind::Entry)
            links.push_back({.upper = strandCount - 2, .lower = inside, .channel = 1, .upperPort = port});
        else
            links.push_back(
                {.upper = inside, .lower = strandCount - 1, .channel = level.layerCount + 1, .lowerPort = port});
    }
    return links;
}

std::vector<LoadChange> findLoadChanges(const Level& level, const std::vector<StrandId>& strandOf) {
    std::vector<LoadChange> changes;
    const auto change = [&](CellId cell, int32_t channel, int32_t wires) {
        const LoadChange next{strandOf[cell], channel + 1, wires};
        // Along a chain, the end of one hop and the start of the next cancel out.
        if (!changes.empty() && changes.back().strand == next.strand && changes.back().channel == next.channel &&
            changes.back().wires == -wires)
            changes.pop_back();
        else
            changes.push_back(next);
    };
    for (const Hop& hop : level.hops) {
        const Cell& to = level.cells[hop.to.cell];
        if (hop.kind == Hop::Kind::TurnUp) {
            change(hop.to.cell, to.firstLayer + 1, 1);
            change(hop.to.cell, to.lastLayer + 1, -1);
        }
        if (hop.kind != Hop::Kind::Down)
            continue;
        if (level.cells[hop.from.cell].kind == Cell::Kind::Lane)
            change(hop.from.cell, hop.channel, -1);
        if (strandOf[hop.from.cell] == strandOf[hop.to.cell]) {
            change(hop.to.cell, hop.channel, hop.wireCount);
            change(hop.to.cell, hop.channel + 1, -hop.wireCount);
        }
        if (to.kind == Cell::Kind::Lane)
            change(hop.to.cell, hop.channel + 1, hop.wireCount);
    }
    return changes;
}

/// A Fenwick tree: how many marks lie before a place.
class Marks {
public:
    explicit Marks(size_t size) : m_sums(size + 1) {}

    void add(int32_t place, int32_t count) {
        for (int32_t at = place + 1; at < std::ssize(m_sums); at += at & -at)
            m_sums[at] += count;
    }

    int32_t before(int32_t place) const {
        int32_t sum = 0;
        for (int32_t at = place; at > 0; at -= at & -at)
            sum += m_sums[at];
        return sum;
    }

private:
    std::vector<int32_t> m_sums;
};

/// The places of a link's ends.
struct Ends {
    double upper;
    double lower;
    int64_t wires;

    auto operator<=>(const Ends&) const = default;
};

int64_t countInversions(std::vector<Ends>& links) {
    std::ranges::sort(links);
    if (std::ranges::is_sorted(links, {}, &Ends::lower))
        return 0;
    std::vector<double> lowerEnds(links.size());
    std::ranges::transform(links, lowerEnds.begin(), &Ends::lower);
    std::ranges::sort(lowerEnds, std::greater());
    Marks seen(links.size());
    int64_t count = 0;
    for (const Ends& link : links) {
        const auto fromRight =
            static_cast<int32_t>(std::ranges::lower_bound(lowerEnds, link.lower, std::greater()) - lowerEnds.begin());
        count += link.wires * seen.before(fromRight);
        seen.add(fromRight, static_cast<int32_t>(link.wires));
    }
    return count;
}

} // namespace

StrandGraph::StrandGraph(const Level& level)
    : layerCount(level.layerCount + 2), strandOf(numberStrands(level)), strands(findStrands(level, strandOf)),
      links(findLinks(level, strandOf, static_cast<StrandId>(strands.size()))),
      loadChanges(findLoadChanges(level, strandOf)),
      loadChangesByChannel(layerCount + 1, loadChanges.size(), [&](int32_t id) { return loadChanges[id].channel; }),
      starting(layerCount, strands.size(), [&](StrandId id) { return strands[id].firstLayer; }),
      ending(layerCount, strands.size(), [&](StrandId id) { return strands[id].lastLayer; }),
      linksByChannel(layerCount, links.size(), [&](int32_t id) { return links[id].channel; }),
      linksByUpper(strands.size(), links.size(), [&](int32_t id) { return links[id].upper; }),
      linksByLower(strands.size(), links.size(), [&](int32_t id) { return links[id].lower; }) {}

int64_t countCrossings(const StrandGraph& graph, const Order& order) {
    Marks passing(order.size());
    std::vector<Ends> ends;
    int64_t count = 0;
    for (int32_t channel = 1; channel < graph.layerCount; ++channel) {
        for (const int32_t id : graph.loadChangesByChannel[channel])
            passing.add(order[graph.loadChanges[id].strand], graph.loadChanges[id].wires);
        ends.clear();
        for (const int32_t id : graph.linksByChannel[channel]) {
            const Link& link = graph.links[id];
            const auto [left, right] = std::minmax(order[link.upper], order[link.lower]);
            count += int64_t{link.wireCount} * (passing.before(right) - passing.before(left + 1));
            ends.push_back({order[link.upper] + double{link.upperPort}, order[link.lower] + double{link.lowerPort},
                            link.wireCount});
        }
        count += countInversions(ends);
    }
    return count;
}

} // namespace opscope::layered
