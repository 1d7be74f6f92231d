#include "ops/inliner.h"

#include "base/error.h"
#include "ir/traversal.h"
#include "ops/limits.h"

#include <algorithm>
#include <utility>

namespace opscope {
namespace {

void checkInlinedCount(int64_t nodes) {
    if (nodes > maxInlinedNodes)
        throw Error(Text::tr("The model's functions and loops expand to more than %1 nodes."), maxInlinedNodes);
}

/// Counts the nodes that a graph has when its calls are inlined, visiting each function once.
class ExpansionCounter {
public:
    explicit ExpansionCounter(const Model& model) : m_model(model), m_counts(model.graphs.size(), unvisited) {}

    int64_t count(GraphId id, int depth) {
        if (m_counts[id] != unvisited)
            return m_counts[id];
        Inliner::checkNesting(depth);
        m_counts[id] = open;
        int64_t total = 0;
        for (const Node& node : m_model.graphs[id].nodes) {
            total += 1 + (node.function == noId ? 0 : countCall(node, depth));
            for (const GraphId subgraph : node.subgraphs())
                total += count(subgraph, depth + 1);
        }
        return m_counts[id] = total;
    }

private:
    static constexpr int64_t unvisited = -1;
    static constexpr int64_t open = -2;

    int64_t countCall(const Node& call, int depth) {
        const int64_t nodes = count(call.function, depth + 1);
        if (nodes == open)
            throw Error(Text::tr("The function `%1` calls itself, which ONNX does not allow."), call.op);
        checkInlinedCount(nodes);
        return nodes;
    }

    const Model& m_model;
    std::vector<int64_t> m_counts;
};

} // namespace

Inliner::Inliner(const Model& model) : m_model(model) {
    for (const Function& function : model.functions)
        m_functions.emplace(function.body, &function);
}

void Inliner::checkExpansion() const {
    if (!m_model.functions.empty())
        checkInlinedCount(ExpansionCounter(m_model).count(mainGraph, 0) - std::ssize(m_model.main().nodes));
}

void Inliner::checkNesting(int depth) {
    if (depth > deepestNesting)
        throw Error(Text::tr("Calls and subgraphs are nested more than %1 deep."), deepestNesting);
}

void Inliner::count(int64_t nodes) {
    checkInlinedCount(m_nodeCount += nodes);
}

InlineBody Inliner::bodyOf(InlineFrame& frame, const Node& site, std::optional<bool> condition) const {
    const Attribute* attribute = condition ? site.attribute(*condition ? "then_branch" : "else_branch") : nullptr;
    const BoundAttribute bound = attribute ? bind(frame, *attribute) : BoundAttribute();
    const auto* branch = std::get_if<Subgraph>(bound.value);
    return branch ? InlineBody{branch->graph, bound.frame} : InlineBody{site.function, &frame};
}

bool Inliner::fits(const Node& site, GraphId body) const {
    const Graph& graph = m_model.graphs[body];
    return site.function == noId
               ? site.outputs.size() == graph.outputs.size()
               : site.inputs.size() <= graph.inputs.size() && site.outputs.size() <= graph.outputs.size();
}

InlineFrame Inliner::enter(const InlineFrame& frame, InlineBody body) {
    checkNesting(frame.depth + 1);
    count(std::ssize(m_model.graphs[body.graph].nodes) + 1);
    return {.source = body.graph,
            .target = frame.target,
            .depth = frame.depth + 1,
            .outer = body.seen,
            .caller = body.seen->caller,
            .call = body.seen->call,
            .callSites = frame.callSites,
            .scope = frame.scope,
            .values = std::vector<std::optional<ValueId>>(m_model.graphs[body.graph].values.size())};
}

InlineFrame Inliner::enterInPlace(const InlineFrame& frame, const Node& site, Origin origin, InlineBody body) {
    InlineFrame inner = enter(frame, body);
    inner.callSites = std::move(origin);
    if (body.graph == site.function) {
        inner.caller = std::exchange(inner.outer, nullptr);
        inner.call = &site;
    }
    return inner;
}

std::vector<NodeId> Inliner::orderOf(const InlineFrame& frame) const {
    const Graph& graph = m_model.graphs[frame.source];
    NodeOrder order = sortNodes(graph);
    if (order.onCycle != noId)
        throw Error(Text::tr("The graph has a cycle through the node `%1`."),
                    displayName(graph, graph.nodes[order.onCycle]));
    return std::move(order.nodes);
}

BoundAttribute Inliner::bind(InlineFrame& frame, const Attribute& attribute) const {
    const auto* reference = std::get_if<AttributeReference>(&attribute.value);
    if (!reference)
        return {&attribute.value, &frame};
    if (!frame.call)
        return {};
    if (const Attribute* given = frame.call->attribute(reference->name)) {
        if (const BoundAttribute bound = bind(*frame.caller, *given); bound.value)
            return bound;
    }
    const std::vector<Attribute>& defaults = m_functions.at(frame.call->function)->attributes;
    const auto found = std::ranges::find(defaults, reference->name, &Attribute::name);
    if (found == defaults.end() || std::holds_alternative<std::monostate>(found->value))
        return {};
    return {&found->value, frame.caller};
}

} // namespace opscope
