// The nodes are put in an order that follows from the edges, whatever the file's. A stack of like blocks is then a
// stretch in which the operators repeat, and each block, being a stretch of a topological order, can be collapsed.
#include "layout/blocks.h"

#include "base/id_lists.h"
#include "ir/traversal.h"

#include <algorithm>
#include <tuple>

namespace opscope {
namespace {

constexpr int32_t smallestBlock = 4;
constexpr int32_t largestBlock = 2000;
constexpr int32_t fewestRepeats = 3;
/// Stacks that cover less than one in so many nodes are there by chance.
constexpr int64_t leastCoveredShare = 8;
/// So many kinds of block are also looked for away from their stacks, each in a pass over the graph.
constexpr size_t maxKindsSought = 32;
/// A node with this many readers, such as a mask, may serve every block, and so belongs before the first.
constexpr size_t manyReaders = 4;

/// For each node, in the order of its inputs.
IdLists findProducers(const Graph& graph, const ScopedNodes& scoped) {
    std::vector<int32_t> indexOf(graph.nodes.size(), noId);
    for (int32_t index = 0; index < std::ssize(scoped.nodes); ++index)
        indexOf[scoped.nodes[index]] = index;
    return {scoped.nodes.size(), [&](auto add) {
                for (int32_t index = 0; index < std::ssize(scoped.nodes); ++index) {
                    const auto follow = [&](NodeId producer) {
                        if (producer != noId && indexOf[producer] != noId && indexOf[producer] < index)
                            add(index, indexOf[producer]);
                    };
                    const Node& node = graph.nodes[scoped.nodes[index]];
                    forEachRead(node, [&](ValueId value) { follow(graph.values[value].producer); });
                    std::ranges::for_each(node.controlInputs, follow);
                }
            }};
}

/// Depth first, each node after its producers and the deepest of those first, so that a side branch comes just before
/// the node that it joins. A dead end comes right after the node that it hangs from.
std::vector<int32_t> readingOrder(const ScopedNodes& scoped, const IdLists& producers) {
    const auto count = static_cast<int32_t>(scoped.nodes.size());
    std::vector<int32_t> depths(count);
    std::vector<int32_t> roots;
    for (int32_t node = 0; node < count; ++node) {
        for (const int32_t producer : producers[node])
            depths[node] = std::max(depths[node], depths[producer] + 1);
        roots.push_back(node);
    }
    std::ranges::stable_sort(roots, std::greater(), [&](int32_t node) {
        const size_t readers = scoped.readers[node].size();
        return readers >= manyReaders ? std::pair(readers, 0) : std::pair(size_t{0}, depths[node]);
    });

    enum class State : uint8_t { New, Open, Listed };
    std::vector<State> states(count, State::New);
    std::vector<int32_t> order;
    const auto list = [&](int32_t node) {
        if (std::exchange(states[node], State::Listed) != State::Listed)
            order.push_back(node);
    };
    std::vector<int32_t> pending(roots.rbegin(), roots.rend());
    while (!pending.empty()) {
        const int32_t node = pending.back();
        if (states[node] == State::New) {
            states[node] = State::Open;
            const auto added = pending.insert(pending.end(), producers[node].rbegin(), producers[node].rend());
            if (producers[node].size() > 1)
                std::ranges::stable_sort(added, pending.end(), {}, [&](int32_t each) { return depths[each]; });
            continue;
        }
        pending.pop_back();
        if (states[node] == State::Listed)
            continue;
        list(node);
        for (const int32_t reader : scoped.readers[node]) {
            if (scoped.readers[reader].empty() && producers[reader].size() == 1 && producers[reader][0] == node)
                list(reader);
        }
    }
    return order;
}

/// A row of operators, in which any two stretches are compared at once, by their polynomial hashes.
class OperatorRow {
public:
    void add(std::string_view op) {
        constexpr uint64_t base = 0x9e3779b97f4a7c15;
        m_sums.push_back(m_sums.back() * base + std::hash<std::string_view>()(op));
        m_powers.push_back(m_powers.back() * base);
    }

    int32_t size() const { return static_cast<int32_t>(m_sums.size()) - 1; }

    bool areEqual(int32_t one, int32_t other, int32_t length) const {
        return std::min(one, other) >= 0 && std::max(one, other) + length <= size() &&
               hashOf(one, length) == hashOf(other, length);
    }

    /// Whether the stretch is no shorter one said several times.
    bool isPrimitive(int32_t begin, int32_t length) const {
        for (int32_t period = 1; 2 * period <= length; ++period) {
            if (length % period == 0 && areEqual(begin, begin + period, length - period))
                return false;
        }
        return true;
    }

private:
    uint64_t hashOf(int32_t begin, int32_t length) const {
        return m_sums[begin + length] - m_sums[begin] * m_powers[length];
    }

    std::vector<uint64_t> m_sums{0};
    std::vector<uint64_t> m_powers{1};
};

/// A stretch in which each operator comes again after `period` places.
struct Stack {
    int32_t begin = 0;
    int32_t end = 0;
    int32_t period = 0;

    int32_t blocksFrom(int32_t place) const { return (end - place) / period; }
};

/// Those that cover most come first. Three periods always hold two that start at multiples of the period.
std::vector<Stack> findStacks(const OperatorRow& row, const Progress& progress) {
    std::vector<Stack> stacks;
    for (int32_t period = smallestBlock; period <= std::min(largestBlock, row.size() / fewestRepeats); ++period) {
        progress.throwIfCancelled();
        for (int32_t at = 0; at < row.size(); at += period) {
            Stack stack{at, at + period, period};
            for (; row.areEqual(stack.begin, stack.end, period); stack.end += period)
                at += period;
            if (at == stack.begin || !row.isPrimitive(at, period))
                continue;
            while (row.areEqual(stack.begin - 1, stack.begin - 1 + period, 1))
                --stack.begin;
            while (row.areEqual(stack.end, stack.end - period, 1))
                ++stack.end;
            if (stack.blocksFrom(stack.begin) >= fewestRepeats)
                stacks.push_back(stack);
        }
    }
    std::ranges::stable_sort(stacks, std::greater(),
                             [](const Stack& stack) { return stack.blocksFrom(stack.begin) * stack.period; });
    return stacks;
}

class BlockFinder {
public:
    BlockFinder(const Graph& graph, const ScopedNodes& scoped)
        : m_scoped(scoped), m_order(readingOrder(scoped, findProducers(graph, scoped))), m_placeOf(m_order.size()),
          m_crossing(m_order.size() + 1) {
        for (int32_t place = 0; place < std::ssize(m_order); ++place) {
            m_placeOf[m_order[place]] = place;
            m_row.add(graph.nodes[scoped.nodes[m_order[place]]].op);
        }
        for (int32_t place = 0; place < m_row.size(); ++place) {
            int32_t lastReader = place;
            for (const int32_t reader : readersAt(place))
                lastReader = std::max(lastReader, m_placeOf[reader]);
            ++m_crossing[place + 1];
            --m_crossing[lastReader + 1];
        }
        std::partial_sum(m_crossing.begin(), m_crossing.end(), m_crossing.begin());
    }

    Blocks run(const Progress& progress) {
        std::vector<std::pair<int32_t, int32_t>> kinds; // Where one of each begins, and its length.
        for (const Stack& stack : findStacks(m_row, progress)) {
            const int32_t begin = bestBegin(stack);
            const size_t before = m_blocks.size();
            for (int32_t block = 0; block < stack.blocksFrom(begin); ++block)
                take(begin + block * stack.period, stack.period);
            if (m_blocks.size() > before && kinds.size() < maxKindsSought)
                kinds.emplace_back(begin, stack.period);
        }
        int64_t covered = 0;
        for (const auto& [begin, end] : m_blocks)
            covered += end - begin;
        if (covered * leastCoveredShare < m_row.size())
            return {};
        for (const auto& [example, length] : kinds) {
            for (int32_t place = 0; place < m_row.size(); ++place) {
                if (m_row.areEqual(example, place, length))
                    take(place, length);
            }
        }
        takeGaps();
        Blocks blocks{.stretches = std::move(m_blocks)};
        for (const int32_t node : m_order)
            blocks.order.push_back(m_scoped.nodes[node]);
        return blocks;
    }

private:
    const std::vector<int32_t>& readersAt(int32_t place) const { return m_scoped.readers[m_order[place]]; }

    /// Blocks part where the graph is narrowest; of such places, where that gives most blocks; then at a fork.
    int32_t bestBegin(const Stack& stack) const {
        const auto rank = [&](int32_t begin) {
            const int32_t border = begin + stack.period;
            return std::tuple(m_crossing[border], -stack.blocksFrom(begin), readersAt(border - 1).size() < 2);
        };
        int32_t best = stack.begin;
        for (int32_t begin = best + 1; begin < stack.begin + stack.period; ++begin)
            best = rank(begin) < rank(best) ? begin : best;
        return best;
    }

    /// Unless it overlaps a block, or has too few edges to hang together.
    void take(int32_t begin, int32_t length) {
        const int32_t end = begin + length;
        const auto next = m_blocks.lower_bound(end);
        if (next != m_blocks.begin() && std::prev(next)->second > begin)
            return;
        int64_t edges = 0;
        for (int32_t place = begin; place < end; ++place)
            edges += std::ranges::count_if(readersAt(place), [&](int32_t reader) { return m_placeOf[reader] < end; });
        if (edges >= length - 1)
            m_blocks.emplace_hint(next, begin, end);
    }

    /// What lies between two blocks and is of about their size, such as the block that halves an image, is one too.
    void takeGaps() {
        const std::vector<std::pair<int32_t, int32_t>> blocks(m_blocks.begin(), m_blocks.end());
        for (size_t next = 1; next < blocks.size(); ++next) {
            const int32_t gap = blocks[next].first - blocks[next - 1].second;
            if (gap >= smallestBlock && gap <= 2 * (blocks[next].second - blocks[next].first))
                take(blocks[next - 1].second, gap);
        }
    }

    const ScopedNodes& m_scoped;
    std::vector<int32_t> m_order;
    std::vector<int32_t> m_placeOf;
    std::vector<int32_t> m_crossing; ///< For each place, how many nodes before it are read from it on.
    OperatorRow m_row;
    std::map<int32_t, int32_t> m_blocks; ///< From the place at which each begins to that after its end.
};

} // namespace

Blocks findBlocks(const Graph& graph, const ScopedNodes& scoped, const Progress& progress) {
    return BlockFinder(graph, scoped).run(progress);
}

} // namespace opscope
