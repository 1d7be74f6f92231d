#include "targets/cost_shares.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <algorithm>
#include <numeric>

namespace opscope {
namespace {

struct Adder {
    const Assessment& assessment;
    const NodeMeasure& measure;

    void operator()(CostShare& share, NodeRef node) const {
        const Amount amount = measure(node);
        share.byStatus[static_cast<size_t>(assessment.verdicts[node].status)] += amount;
        share.total += amount;
        share.nodes.push_back(node);
    }
};

} // namespace

std::vector<CostShare> costByOperator(const Document& document, const Assessment& assessment,
                                      const NodeMeasure& measure, int maxShares) {
    const Adder add{assessment, measure};
    const Graph& graph = document.source->main();
    std::map<std::string_view, CostShare> byOperator;
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id)
        add(byOperator[graph.nodes[id].op], {mainGraph, id});

    std::vector<CostShare> shares;
    for (auto& [op, share] : byOperator) {
        share.label = toText(op);
        if (!share.total.isZero())
            shares.push_back(std::move(share));
    }
    std::ranges::stable_sort(shares, std::greater(), [](const CostShare& share) { return share.total.assumed; });
    if (std::ssize(shares) > maxShares) {
        CostShare rest{Text::tr("others")};
        for (const CostShare& share : std::span(shares).subspan(maxShares - 1)) {
            for (const NodeRef node : share.nodes)
                add(rest, node);
        }
        shares.resize(maxShares);
        shares.back() = std::move(rest);
    }
    return shares;
}

std::vector<CostShare> costAlongGraph(const Document& document, const Assessment& assessment,
                                      const NodeMeasure& measure, int maxShares) {
    const Adder add{assessment, measure};
    const Graph& graph = document.source->main();
    std::vector<NodeId> order = sortNodes(graph).nodes;
    if (order.size() < graph.nodes.size()) { // A TensorFlow loop is a cycle; the file's order has to do.
        order.resize(graph.nodes.size());
        std::iota(order.begin(), order.end(), 0);
    }
    const int64_t length = (std::ssize(order) + maxShares - 1) / maxShares;
    std::vector<CostShare> shares;
    for (int64_t first = 0; first < std::ssize(order); first += length) {
        const int64_t end = std::min(first + length, std::ssize(order));
        const Node& node = graph.nodes[order[first]];
        CostShare share{end - first == 1 ? fill("%1 %2", node.op, displayName(graph, node))
                                         : fill(Text::tr("nodes %1 to %2"), first + 1, end)};
        for (int64_t place = first; place < end; ++place)
            add(share, {mainGraph, order[place]});
        shares.push_back(std::move(share));
    }
    return shares;
}

std::vector<CostShare> costByOperator(const Document& document, const Assessment& assessment, const Measure& measure,
                                      int maxShares) {
    return costByOperator(document, assessment, [&](NodeRef node) { return measure(document.costs[node]); }, maxShares);
}

std::vector<CostShare> costAlongGraph(const Document& document, const Assessment& assessment, const Measure& measure,
                                      int maxShares) {
    return costAlongGraph(document, assessment, [&](NodeRef node) { return measure(document.costs[node]); }, maxShares);
}

} // namespace opscope
