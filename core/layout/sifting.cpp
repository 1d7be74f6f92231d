// Sifting. As one strand moves from left to right, its crossings change only where it passes a strand that shares a
// channel with it, so one sorted list of those steps gives its best place.
#include "layout/strands.h"

#include <algorithm>

namespace opscope::layered {
namespace {

constexpr int32_t maxSiftingPasses = 4;

class Sifter {
public:
    explicit Sifter(const StrandGraph& graph) : m_graph(graph), m_passingStarts(graph.layerCount + 1) {
        std::vector<StrandId> passing;
        std::vector<int32_t> loads(graph.strands.size());
        for (int32_t channel = 1; channel < graph.layerCount; ++channel) {
            for (const int32_t id : graph.loadChangesByChannel[channel])
                loads[graph.loadChanges[id].strand] += graph.loadChanges[id].wires;
            for (const StrandId id : graph.starting[channel - 1])
                passing.insert(std::ranges::lower_bound(passing, id), id);
            std::erase_if(passing, [&](StrandId id) { return graph.strands[id].lastLayer < channel; });
            if (!graph.linksByChannel[channel].empty()) {
                for (const StrandId id : passing)
                    m_passing.push_back({id, loads[id]});
            }
            m_passingStarts[channel + 1] = m_passing.size();
        }
    }

    /// Returns whether anything moved.
    bool pass(Order& order, const Progress& progress) {
        m_places.assign(order.begin(), order.end());
        bool moved = false;
        for (StrandId strand = 0; strand < std::ssize(order); ++strand) {
            progress.throwIfCancelled();
            findSteps(strand);
            moved = moveToBestPlace(strand) || moved;
        }
        if (!moved)
            return false;
        std::vector<std::pair<double, StrandId>> sorted(order.size());
        for (StrandId strand = 0; strand < std::ssize(order); ++strand)
            sorted[order[strand]] = {m_places[strand], strand};
        std::ranges::sort(sorted);
        for (int32_t place = 0; place < std::ssize(sorted); ++place)
            order[sorted[place].second] = place;
        return true;
    }

private:
    /// Passing `place` from left to right changes the number of crossings by `change`.
    struct Step {
        double place;
        int64_t change;
    };

    struct End {
        StrandId strand;
        float port;
    };

    struct Passing {
        StrandId strand;
        int64_t wires;
    };

    /// Sorted by strand. Empty for a channel without links, where nothing can cross.
    std::span<const Passing> passingThrough(int32_t channel) const {
        return {m_passing.data() + m_passingStarts[channel], m_passing.data() + m_passingStarts[channel + 1]};
    }

    void findSteps(StrandId id) {
        m_steps.clear();
        for (const int32_t link : m_graph.linksByUpper[id])
            addLinkSteps(m_graph.links[link], true);
        for (const int32_t link : m_graph.linksByLower[id])
            addLinkSteps(m_graph.links[link], false);
        const Strand& strand = m_graph.strands[id];
        for (int32_t channel = strand.firstLayer + 1; channel <= strand.lastLayer; ++channel) {
            for (const int32_t index : m_graph.linksByChannel[channel]) {
                const Link& link = m_graph.links[index];
                if (link.upper == id)
                    continue;
                const auto [left, right] = std::minmax(m_places[link.upper], m_places[link.lower]);
                const int64_t pairs =
                    link.wireCount * std::ranges::lower_bound(passingThrough(channel), id, {}, &Passing::strand)->wires;
                m_steps.push_back({left, pairs});
                m_steps.push_back({right, -pairs});
            }
        }
    }

    void addLinkSteps(const Link& own, bool movesUpper) {
        const auto farEnd = [&](const Link& link) {
            return movesUpper ? End{link.lower, link.lowerPort} : End{link.upper, link.upperPort};
        };
        const StrandId moving = movesUpper ? own.upper : own.lower;
        const End fixed = farEnd(own);
        const auto add = [&](StrandId near, const End& far, int64_t wires) {
            const double gap = far.strand == fixed.strand ? double{far.port - fixed.port}
                                                          : m_places[far.strand] - m_places[fixed.strand];
            if (near != moving && gap != 0)
                m_steps.push_back({m_places[near], own.wireCount * (gap > 0 ? wires : -wires)});
        };
        for (const int32_t index : m_graph.linksByChannel[own.channel]) {
            const Link& link = m_graph.links[index];
            add(movesUpper ? link.upper : link.lower, farEnd(link), link.wireCount);
        }
        for (const Passing& passing : passingThrough(own.channel))
            add(passing.strand, {passing.strand, 0}, passing.wires);
    }

    bool moveToBestPlace(StrandId strand) {
        if (m_steps.empty())
            return false;
        std::ranges::sort(m_steps, {}, &Step::place);
        const double now = m_places[strand];
        double best = m_steps.front().place - 0.5;
        int64_t fewest = 0;
        int64_t crossings = 0;
        int64_t crossingsNow = 0;
        for (size_t index = 0; index < m_steps.size(); ++index) {
            const double place = m_steps[index].place;
            const double next = index + 1 < m_steps.size() ? m_steps[index + 1].place : place + 1;
            crossings += m_steps[index].change;
            if (place == next)
                continue;
            if (place < now)
                crossingsNow = crossings;
            if (crossings < fewest || (crossings == fewest && place < now)) {
                fewest = crossings;
                // An odd fraction keeps it off the places of strands that are not among the steps.
                best = place + (next - place) * 0.4871;
            }
        }
        if (fewest >= crossingsNow)
            return false;
        m_places[strand] = best;
        return true;
    }

    const StrandGraph& m_graph;
    std::vector<Passing> m_passing;
    std::vector<size_t> m_passingStarts;
    std::vector<double> m_places; ///< The order, with room between neighbours.
    std::vector<Step> m_steps;
};

} // namespace

int64_t siftingCost(const StrandGraph& graph) {
    int64_t pairs = 0;
    int64_t passing = 0;
    for (int32_t channel = 1; channel < graph.layerCount; ++channel) {
        passing += std::ssize(graph.starting[channel - 1]) - std::ssize(graph.ending[channel - 1]);
        const int64_t links = std::ssize(graph.linksByChannel[channel]);
        pairs += links * (links + passing) + passing;
    }
    return pairs;
}

void sift(const StrandGraph& graph, Order& order, const Progress& progress) {
    Sifter sifter(graph);
    for (int32_t pass = 0; pass < maxSiftingPasses; ++pass) {
        if (!sifter.pass(order, progress))
            break;
    }
}

} // namespace opscope::layered
