// Copies the subgraphs that stay, with the input types that their node's inference asks for.

#include "ops/working/forward_pass.h"

#include <algorithm>

namespace opscope::working {

GraphId ForwardPass::copySubgraph(Frame& frame, NodeRef parent, GraphId source, Frame& seen, const Types& types) {
    Frame inner = m_inliner.enter(frame, {source, &seen});
    inner.target = static_cast<GraphId>(m_targets.size());
    Graph& graph = addTarget();
    graph.name = sourceOf(inner).name;
    graph.parent = parent;
    for (const ValueId input : sourceOf(inner).inputs) {
        const size_t place = graph.inputs.size();
        const Value& original = sourceOf(inner).values[input];
        if (original.constant && place >= types.size())
            continue;
        const bool isGiven =
            place < types.size() && (types[place].other || types[place].element != ElementType::Undefined);
        graph.inputs.push_back(addValue(inner, input));
        ValueType& type = graph.values.back().type;
        if (isGiven)
            type = types[place];
        else
            declare(m_targets[inner.target], graph.inputs.back(), original.type, true);
        if (place < 2 && graphOf(frame).nodes[parent.node].is("Loop"))
            type = ValueType::tensor(type.element, loopControlDims(original));
        m_marker.markUnmarked(type);
    }
    graph.outputs = copyGraph(inner, sourceOf(inner).outputs);
    return inner.target;
}

void ForwardPass::discardGraphs(GraphId first) {
    m_targets.resize(first);
    std::erase_if(m_result.faults, [&](const NodeFault& fault) { return fault.node.graph >= first; });
    // What a discarded graph brought into the graphs around it stays.
    auto& standIns = m_result.standIns;
    const auto isDiscarded = [&](const auto& pair) { return pair.second.graph >= first; };
    standIns.erase(std::remove_if(standIns.begin() + m_standInsBefore[first], standIns.end(), isDiscarded),
                   standIns.end());
}

Findings ForwardPass::inferWithSubgraphs(Frame& frame, const Node& source, NodeRef ref) {
    Graph& graph = graphOf(frame);
    std::map<std::string, GraphId> copied;
    const auto copy = [&](const std::string& name, GraphId subgraph, const Types& types) {
        m_standInsBefore[static_cast<GraphId>(m_targets.size())] = std::ssize(m_result.standIns);
        return copySubgraph(frame, ref, subgraph, *boundNamed(frame, source, name).frame, types);
    };
    // An error in a subgraph is the model's, and must not be taken for a fault of this node.
    std::exception_ptr failure;
    const Graph none;
    const SubgraphAnalyzer analyzer = [&](const std::string& name, const Types& inputs) -> const Graph& {
        try {
            if (const auto earlier = copied.find(name); earlier != copied.end())
                discardGraphs(earlier->second);
            copied[name] = copy(name, graph.nodes[ref.node].find<Subgraph>(name)->graph, inputs);
            return m_targets[copied[name]].graph;
        } catch (...) {
            failure = failure ? failure : std::current_exception();
            return none;
        }
    };
    const Findings findings = m_targets[ref.graph].inferrer.infer(graph, ref.node, analyzer);
    if (failure)
        std::rethrow_exception(failure);

    Node& node = graph.nodes[ref.node];
    for (Attribute& attribute : node.attributes) {
        if (auto* one = std::get_if<Subgraph>(&attribute.value)) {
            const auto done = copied.extract(attribute.name);
            one->graph = done ? done.mapped() : copy(attribute.name, one->graph, {});
        } else if (auto* many = std::get_if<std::vector<Subgraph>>(&attribute.value)) {
            for (Subgraph& each : *many)
                each.graph = copy(attribute.name, each.graph, {});
        }
    }
    noteCaptures(node);
    return findings;
}

BoundAttribute ForwardPass::boundNamed(Frame& frame, const Node& source, const std::string& name) const {
    const BoundAttribute bound = m_inliner.bind(frame, *source.attribute(name));
    if (!bound.frame)
        throw Error(Text::tr("A %1 node has the attribute `%2` twice."), source.op, name);
    return bound;
}

void ForwardPass::noteCaptures(Node& node) const {
    for (const GraphId subgraph : node.subgraphs()) {
        for (const auto& [outer, inner] : m_targets[subgraph].captured)
            node.captures.push_back(outer);
    }
    std::ranges::sort(node.captures);
    node.captures.erase(std::ranges::unique(node.captures).begin(), node.captures.end());
}

} // namespace opscope::working
