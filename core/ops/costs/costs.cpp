#include "ops/costs.h"

#include "ops/costs/channel_padding.h"
#include "ops/costs/macs.h"
#include "ops/costs/parameters.h"
#include "ops/costs/value_bytes.h"

#include <algorithm>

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

} // namespace

Cost& Cost::operator+=(const Cost& other) {
    macs += other.macs;
    parameters = saturatedSum(parameters, other.parameters);
    activationBytes += other.activationBytes;
    return *this;
}

Cost costOf(const Document& document, const std::vector<NodeRef>& nodes) {
    Cost sum;
    for (const NodeRef node : nodes)
        sum += document.costs[node];
    return sum;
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
            document.totalCost += cost;
            for (const NodeRef bearer : bearersOf(working, graph, node))
                document.costs[bearer] += cost;
        }
    }
}

} // namespace opscope
