// Crossing reduction: barycentre sweeps find the broad order, and sifting mends what they leave.
#include "layout/row.h"
#include "layout/strands.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace opscope::layered {
namespace {

/// A branch off a passing trunk pulls its reader less than the edge that the reader continues.
constexpr double branchWeight = 0.05;

class Sweep {
public:
    Sweep(const StrandGraph& graph, const Order& order, bool downwards)
        : m_graph(graph), m_order(order), m_downwards(downwards), m_row(order.size()), m_next(order.size(), noId) {}

    Order run() {
        for (int32_t step = 0; step < m_graph.layerCount; ++step) {
            const int32_t layer = m_downwards ? step : m_graph.layerCount - 1 - step;
            insertLinked(layer);
            if (step > 0) {
                for (const StrandId strand : m_downwards ? m_graph.ending[layer - 1] : m_graph.starting[layer + 1])
                    m_row.erase(strand);
            }
            for (const StrandId strand : m_unlinked)
                insert(strand, m_row.positionFor(m_order[strand], m_order));
        }
        Order order(m_order.size());
        int32_t place = 0;
        for (StrandId strand = m_leftmost; strand != noId; strand = m_next[strand])
            order[strand] = place++;
        return order;
    }

private:
    struct Wish {
        double position;
        int32_t order;
        StrandId strand;

        auto operator<=>(const Wish&) const = default;
    };

    /// In the row of the layer before.
    std::optional<double> meanPosition(StrandId id) const {
        const Strand& strand = m_graph.strands[id];
        double sum = 0;
        double weights = 0;
        for (const int32_t index : m_downwards ? m_graph.linksByLower[id] : m_graph.linksByUpper[id]) {
            const Link& link = m_graph.links[index];
            if (!m_downwards && link.channel <= strand.lastLayer)
                continue;
            const StrandId other = m_downwards ? link.upper : link.lower;
            const bool isBranch = m_graph.strands[link.upper].lastLayer >= link.channel;
            const double weight = isBranch ? branchWeight : 1;
            double within = m_downwards ? link.upperPort : link.lowerPort;
            if (isBranch)
                within = m_order[id] < m_order[other] ? -0.25 : 0.25;
            sum += weight * (m_row.positionOf(other) + within);
            weights += weight;
        }
        return weights > 0 ? std::optional(sum / weights) : std::nullopt;
    }

    void insertLinked(int32_t layer) {
        m_wishes.clear();
        m_unlinked.clear();
        for (const StrandId id : m_downwards ? m_graph.starting[layer] : m_graph.ending[layer]) {
            const StrandId turn = m_downwards ? m_graph.strands[id].topTurn : m_graph.strands[id].bottomTurn;
            if (const std::optional<double> position = meanPosition(turn != noId ? turn : id))
                m_wishes.push_back({*position, m_order[id], id});
            else
                m_unlinked.push_back(id);
        }
        // From the right, so that the positions still to be used do not shift.
        std::ranges::sort(m_wishes, std::greater());
        for (const Wish& wish : m_wishes)
            insert(wish.strand, static_cast<int32_t>(std::floor(wish.position)) + 1);
    }

    /// Right after its left neighbour in the row is also a valid place in the order of all strands.
    void insert(StrandId strand, int32_t position) {
        const StrandId before = m_row.insert(strand, position);
        StrandId& link = before == noId ? m_leftmost : m_next[before];
        m_next[strand] = link;
        link = strand;
    }

    const StrandGraph& m_graph;
    const Order& m_order;
    bool m_downwards;
    Row m_row;
    std::vector<StrandId> m_next; ///< The new order, as a linked list.
    StrandId m_leftmost = noId;
    std::vector<Wish> m_wishes;
    std::vector<StrandId> m_unlinked;
};

/// Small graphs get more tries; from a few thousand strands on, the number is constant.
int32_t sweepCount(const StrandGraph& graph) {
    return static_cast<int32_t>(std::clamp<size_t>(12000 / (graph.strands.size() + graph.links.size()), 3, 12));
}

Order findOrder(const StrandGraph& graph, const Progress& progress) {
    Order order(graph.strands.size());
    std::iota(order.begin(), order.end(), 0);
    Order best = order;
    int64_t fewest = countCrossings(graph, best);
    for (int32_t round = 0, stale = 0; round < sweepCount(graph) && fewest > 0 && stale < 3; ++round) {
        progress.throwIfCancelled();
        order = sweep(graph, order, round % 2 == 0);
        sift(graph, order, progress);
        const int64_t crossings = countCrossings(graph, order);
        stale = crossings < fewest ? 0 : stale + 1;
        if (crossings < fewest) {
            fewest = crossings;
            best = order;
        }
    }
    return best;
}

} // namespace

Order sweep(const StrandGraph& graph, const Order& order, bool downwards) {
    return Sweep(graph, order, downwards).run();
}

void orderCells(Level& level, const Progress& progress) {
    const StrandGraph graph(level);
    const Order order = findOrder(graph, progress);
    for (CellId cell = 0; cell < std::ssize(level.cells); ++cell)
        level.cells[cell].order = order[graph.strandOf[cell]];
}

} // namespace opscope::layered
