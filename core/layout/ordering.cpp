// Crossing reduction: barycentre sweeps find the broad order, and sifting mends what they leave.
#include "layout/row.h"
#include "layout/strands.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <tuple>

namespace opscope::layered {
namespace {

/// A branch off a passing trunk pulls its reader less than the edge that the reader continues.
constexpr double branchWeight = 0.05;

/// After this many sweeps the search starts afresh from a shuffled order, if it has steps to spare.
constexpr int64_t sweepsPerStart = 3;
constexpr int64_t maxSweeps = 36;
constexpr int64_t sweepStepsPerItem = 16;
/// A graph so wide that sifting would compare more pairs is only swept.
constexpr int64_t siftedPairsPerItem = 24;

/// Goes through the layers, and puts each strand that begins in one at the mean position of those that it is linked
/// to in the layer before. `order` settles ties.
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

/// As the cells are listed, but with the lanes that have a side out there, the later inside the earlier.
Order firstOrder(const StrandGraph& graph) {
    std::vector<StrandId> sorted(graph.strands.size());
    std::iota(sorted.begin(), sorted.end(), 0);
    std::ranges::sort(sorted, {}, [&](StrandId id) {
        const Strand& strand = graph.strands[id];
        const int32_t inwards = strand.side == Side::Either ? 0 : strand.firstLayer;
        return std::tuple(strand.side, strand.side == Side::Right ? -inwards : inwards, id);
    });
    Order order(sorted.size());
    for (int32_t place = 0; place < std::ssize(sorted); ++place)
        order[sorted[place]] = place;
    return order;
}

/// std::shuffle differs between standard libraries.
void shuffleOrder(Order& order, std::minstd_rand& random) {
    for (size_t index = 1; index < order.size(); ++index)
        std::swap(order[index], order[random() % (index + 1)]);
}

/// Returns the crossings that are left.
int64_t improveOrder(const StrandGraph& graph, Order& best, int64_t spareSteps, const Progress& progress) {
    int64_t fewest = countCrossings(graph, best);
    if (fewest == 0)
        return 0;
    const auto consider = [&](Order order, bool isSifted) {
        progress.throwIfCancelled();
        if (isSifted)
            sift(graph, order, progress);
        if (const int64_t crossings = countCrossings(graph, order); crossings < fewest) {
            fewest = crossings;
            best = order;
        }
        return order;
    };
    const int64_t size = std::ssize(graph.strands) + std::ssize(graph.links) + graph.layerCount;
    const int64_t pairs = siftingCost(graph);
    const bool sifts = pairs <= siftedPairsPerItem * size + spareSteps / 4;
    const int64_t affordableSweeps = spareSteps / (sweepStepsPerItem * size + (sifts ? pairs : 0));
    // A large graph is sifted only once, at the end.
    const bool siftsEach = sifts && affordableSweeps > 0;
    Order order = best;
    if (siftsEach)
        consider(best, true);
    std::minstd_rand random(static_cast<uint32_t>(best.size()));
    const int64_t sweeps = std::clamp(affordableSweeps, sweepsPerStart, maxSweeps);
    for (int64_t done = 0; done < sweeps && fewest > 0; ++done) {
        if (done > 0 && done % sweepsPerStart == 0)
            shuffleOrder(order, random);
        Order swept = Sweep(graph, order, done % 2 == 0).run();
        order = consider(std::move(swept), siftsEach);
    }
    if (sifts && !siftsEach && fewest > 0)
        consider(best, true);
    return fewest;
}

} // namespace

int64_t orderCells(Level& level, int64_t spareSteps, const Progress& progress) {
    const StrandGraph graph(level);
    Order order = firstOrder(graph);
    const int64_t crossings = improveOrder(graph, order, spareSteps, progress);
    for (CellId cell = 0; cell < std::ssize(level.cells); ++cell)
        level.cells[cell].order = order[graph.strandOf[cell]];
    return crossings;
}

} // namespace opscope::layered
