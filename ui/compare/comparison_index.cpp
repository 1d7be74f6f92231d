#include "ui/compare/comparison_index.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <algorithm>

namespace opscope {
namespace {

NodeTable<NodeStanding> standingsOf(const Model& model, const ModelComparison& comparison, int side) {
    NodeTable<NodeStanding> standings(model);
    const std::vector<ComparedValue>& values = comparison.values;
    for (int32_t index = 0; index < std::ssize(values); ++index) {
        const ComparedValue& value = values[index];
        const auto note = [&](NodeRef node) {
            NodeStanding& standing = standings[node];
            if (standing.value == noId || value.own.sqnr() < values[standing.value].own.sqnr())
                standing.value = index;
            if (standing.worst == noId || value.total.sqnr() < values[standing.worst].total.sqnr())
                standing.worst = index;
            standing.isAtFault = standing.isAtFault || value.isAtFault;
        };
        std::ranges::for_each(value.regions[side], note);
        if (value.nodes[side].isValid())
            note(value.nodes[side]);
    }
    // Dequantizing adds no error, so it takes the colour of the rounding before it and not that of its reader.
    const Graph& graph = model.main();
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
        const Node& node = graph.nodes[id];
        if (!node.is("DequantizeLinear") || node.inputs.empty() || node.inputs[0] == noId)
            continue;
        const NodeRef producer{mainGraph, graph.values[node.inputs[0]].producer};
        NodeStanding& standing = standings[{mainGraph, id}];
        const bool isNamed = standing.value != noId && values[standing.value].nodes[side].node == id;
        if (producer.isValid() && !isNamed)
            standing = standings[producer];
    }
    for (int32_t index = 0; index < std::ssize(comparison.changes); ++index) {
        const Both<NodeRef>& nodes = comparison.changes[index].nodes;
        if (!nodes[side].isValid() || standings[nodes[side]].change != noId)
            continue;
        standings[nodes[side]].change = index;
        standings[nodes[side]].kind =
            nodes[1 - side].isValid() ? NodeStanding::Change::Differs : NodeStanding::Change::Alone;
    }
    return standings;
}

std::vector<NodeId> partnersOf(const ComparisonIndex& index, int side) {
    const Graph& graph = index.documents[side]->source->main();
    const Graph& other = index.documents[1 - side]->source->main();
    std::vector<NodeId> partners(graph.nodes.size(), noId);
    // The first offer stands, unless a later one has the node's own operator.
    const auto offer = [&](NodeRef node, NodeRef partner) {
        if (!node.isValid() || !partner.isValid() || node.graph != mainGraph || partner.graph != mainGraph)
            return;
        const std::string& op = graph.nodes[node.node].op;
        NodeId& known = partners[node.node];
        if (known == noId || (other.nodes[known].op != op && other.nodes[partner.node].op == op))
            known = partner.node;
    };
    for (const Both<NodeRef>& pair : index.comparison->pairedNodes)
        offer(pair[side], pair[1 - side]);
    for (const ComparedValue& value : index.comparison->values) {
        offer(value.nodes[side], value.nodes[1 - side]);
        for (const NodeRef node : value.regions[side])
            offer(node, value.nodes[1 - side]);
    }
    return partners;
}

} // namespace

std::optional<size_t> ComparisonIndex::findValue(int side, ValueRef value) const {
    const std::vector<ComparedValue>& values = comparison->values;
    const auto found =
        std::ranges::find(values, value, [side](const ComparedValue& each) { return each.values[side]; });
    return value.isValid() && found != values.end() ? std::optional<size_t>(found - values.begin()) : std::nullopt;
}

QString ComparisonIndex::operatorOf(const Both<NodeRef>& nodes) const {
    const int side = nodes[1].isValid() ? 1 : 0;
    return nodes[side].isValid() ? toText(documents[side]->source->node(nodes[side]).op) : QString();
}

QString ComparisonIndex::nameOf(const Both<NodeRef>& nodes) const {
    const int side = nodes[0].isValid() ? 0 : 1;
    const Model& model = *documents[side]->source;
    return nodes[side].isValid() ? toText(displayName(model.graphs[nodes[side].graph], model.node(nodes[side])))
                                 : QString();
}

ComparisonIndex indexComparison(Both<std::shared_ptr<const Document>> documents,
                                std::shared_ptr<const ModelComparison> comparison) {
    ComparisonIndex index{std::move(documents), std::move(comparison)};
    for (const int side : {0, 1}) {
        index.standings[side] = standingsOf(*index.documents[side]->source, *index.comparison, side);
        index.partners[side] = partnersOf(index, side);
    }
    return index;
}

} // namespace opscope
