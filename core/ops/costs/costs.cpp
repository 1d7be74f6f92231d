#include "ops/costs.h"

#include "ops/costs/channel_padding.h"
#include "ops/costs/macs.h"
#include "ops/costs/parameters.h"
#include "ops/costs/value_bytes.h"

#include <algorithm>
#include <utility>

namespace opscope {
namespace {

/// Enough for tokens and pixels. Audio's windows and strides leave nothing of it.
constexpr int64_t smallAssumedSize = 256;
constexpr int64_t largeAssumedSize = 16'384;

bool vanishesAtSmallSize(const Graph& graph, const Node& node) {
    const ValueId result = node.output(0);
    return result != noId && graph.values[result].type.shape &&
           std::ranges::any_of(*graph.values[result].type.shape, [](const Dim& dim) {
               return !dim.expression.isUnknown() && valueWithAllAt(dim.expression, smallAssumedSize) <= 0;
           });
}

int64_t sizeToAssume(const Model& working) {
    for (const Graph& graph : working.graphs) {
        for (const Node& node : graph.nodes) {
            const bool hasWindow = node.op.find("Conv") != std::string::npos || node.is("STFT");
            if (hasWindow && vanishesAtSmallSize(graph, node))
                return largeAssumedSize;
        }
    }
    return smallAssumedSize;
}

/// The source nodes that a working node's cost goes to.
Origin bearersOf(const Model& working, const Graph& graph, const Node& node) {
    Origin bearers = node.origin;
    for (NodeRef holder = graph.parent; holder.isValid(); holder = working.graphs[holder.graph].parent)
        bearers.insert(bearers.end(), working.node(holder).origin.begin(), working.node(holder).origin.end());
    std::ranges::sort(bearers);
    bearers.erase(std::ranges::unique(bearers).begin(), bearers.end());
    return bearers;
}

/// Whether a loop or a search runs the graph, any number of times.
bool isRepeated(const Model& working, const Graph& graph) {
    for (NodeRef holder = graph.parent; holder.isValid(); holder = working.graphs[holder.graph].parent) {
        if (!working.node(holder).is("If"))
            return true;
    }
    return false;
}

/// Adding expressions is not cheap, and neighbours mostly have the same few. So those are counted, and added in
/// batches.
class AmountTally {
public:
    void add(const Amount& amount) {
        constexpr size_t batchSize = 32;
        Amount numbers = amount;
        numbers.open = 0;
        m_sum += numbers;
        if (!amount.isOpen() || m_sum.open.isUnknown())
            return;
        const auto known = std::ranges::find(m_batch.rbegin(), m_batch.rend(), amount.open, &Repeated::first);
        if (known != m_batch.rend())
            ++known->second;
        else
            m_batch.emplace_back(amount.open, 1);
        if (m_batch.size() == batchSize)
            sum();
    }

    const Amount& sum() {
        Amount batch;
        for (const auto& [expression, times] : std::exchange(m_batch, {}))
            batch.open = batch.open + expression * times;
        return m_sum += batch;
    }

private:
    using Repeated = std::pair<SizeExpr, int64_t>;

    Amount m_sum;
    std::vector<Repeated> m_batch;
};

struct CostTally {
    AmountTally macs;
    int64_t parameters = 0;
    AmountTally activationBytes;

    void add(const Cost& cost) {
        macs.add(cost.macs);
        parameters = saturatedSum(parameters, cost.parameters);
        activationBytes.add(cost.activationBytes);
    }

    Cost sum() { return {macs.sum(), parameters, activationBytes.sum()}; }
};

} // namespace

Cost& Cost::operator+=(const Cost& other) {
    macs += other.macs;
    parameters = saturatedSum(parameters, other.parameters);
    activationBytes += other.activationBytes;
    return *this;
}

Cost costOf(const Document& document, const std::vector<NodeRef>& nodes) {
    CostTally tally;
    for (const NodeRef node : nodes)
        tally.add(document.costs[node]);
    return tally.sum();
}

void countCosts(Document& document) {
    const Model& working = document.working;
    NodeTable<char> hasFault(working);
    for (const NodeFault& fault : document.faults)
        hasFault[fault.node] = true;
    document.assumedSize = sizeToAssume(working);
    document.costs = NodeTable<Cost>(*document.source);
    const std::map<NodeRef, UsedPart> padded = findChannelPadding(working);
    ParameterCounter parameters(working, hasFault, padded);
    ByteCounter bytes(document.assumedSize);
    CostTally total;
    for (GraphId id = 0; id < std::ssize(working.graphs); ++id) {
        const Graph& graph = working.graphs[id];
        const bool repeats = isRepeated(working, graph);
        for (NodeRef ref{id, 0}; ref.node < std::ssize(graph.nodes); ++ref.node) {
            const Node& node = graph.nodes[ref.node];
            NodeMacs macs = macsOf({graph, node}, hasFault[ref]);
            if (const auto part = padded.find(ref); part != padded.end())
                macs.count = part->second.of(macs.count);
            Cost cost{Amount::of(macs.count, document.assumedSize), parameters.newIn(graph, node)};
            if (macs.isLowerBound || (repeats && !cost.macs.isZero()))
                cost.macs.unknowns = 1;
            for (const ValueId output : node.outputs) {
                if (output != noId && !graph.values[output].constant)
                    cost.activationBytes += bytes.of(graph.values[output].type);
            }
            total.add(cost);
            for (const NodeRef bearer : bearersOf(working, graph, node))
                document.costs[bearer] += cost;
        }
    }
    document.totalCost = total.sum();
}

} // namespace opscope
