// Puts a function's body in the place of its call, and the taken branch in the place of an If that is decided.
#include "edit/rule.h"
#include "ir/traversal.h"

#include <algorithm>
#include <numeric>

namespace opscope::rewrite {
namespace {

/// By value of one graph: its id in another. noId stands for an input that a call omits.
using ValueIds = std::vector<ValueId>;

/// Copies one graph to where one node stood. Recurses into subgraphs, whose depth the readers have limited.
class Inliner {
public:
    Inliner(const Draft& draft, NodeRef at, Model& model, Names& names)
        : m_source(draft.model()), m_context(m_source.node(at)), m_into(at.graph), m_model(model), m_names(names),
          m_scope(displayName(m_source.graphs[at.graph], m_context) + '/') {}

    void append(const Graph& body) {
        const NodeOrder order = sortNodes(body);
        if (order.onCycle != noId)
            throw Error(Text::tr("The graph has a cycle through the node `%1`."),
                        displayName(body, body.nodes[order.onCycle]));
        const ValueIds ids = mapValues(body);
        for (const NodeId node : order.nodes) {
            Node copy = copyNode(body.nodes[node], ids);
            if (!copy.name.empty())
                copy.name = m_names.make(m_scope + copy.name);
            m_model.graphs[m_into].nodes.push_back(std::move(copy));
        }
        for (size_t i = 0; i < m_context.outputs.size(); ++i) {
            if (m_context.outputs[i] != noId && ids[body.outputs[i]] != m_context.outputs[i])
                m_model.graphs[m_into].nodes.push_back(
                    {.op = "Identity",
                     .opset =
                         static_cast<int32_t>(m_model.opsets.try_emplace("", RewriteContext::spelling).first->second),
                     .inputs = {ids[body.outputs[i]]},
                     .outputs = {m_context.outputs[i]}});
        }
    }

private:
    ValueIds mapValues(const Graph& body) {
        std::vector<std::optional<ValueId>> known(body.values.size());
        for (size_t i = 0; m_context.function != noId && i < body.inputs.size(); ++i)
            known[body.inputs[i]] = m_context.input(i);
        for (size_t i = 0; i < m_context.outputs.size(); ++i) {
            if (m_context.outputs[i] != noId && body.values[body.outputs[i]].producer != noId &&
                !known[body.outputs[i]])
                known[body.outputs[i]] = m_context.outputs[i];
        }
        ValueIds ids;
        for (const Value& value : body.values) {
            if (known[ids.size()] || value.outer != noId) {
                ids.push_back(known[ids.size()].value_or(value.outer));
                continue;
            }
            Value copy = value;
            copy.name = m_names.make(m_scope + value.name);
            ids.push_back(m_model.graphs[m_into].addValue(std::move(copy)));
        }
        return ids;
    }

    /// Nothing if the attribute refers to one that the call does not give and that has no default.
    std::optional<Attribute> bound(const Attribute& attribute) const {
        const auto* reference = std::get_if<AttributeReference>(&attribute.value);
        if (!reference || m_context.function == noId)
            return attribute;
        if (const Attribute* given = m_context.attribute(reference->name))
            return Attribute{attribute.name, given->value};
        const auto& defaults = std::ranges::find(m_source.functions, m_context.function, &Function::body)->attributes;
        const auto found = std::ranges::find(defaults, reference->name, &Attribute::name);
        if (found == defaults.end() || std::holds_alternative<std::monostate>(found->value))
            return std::nullopt;
        return Attribute{attribute.name, found->value};
    }

    Node copyNode(const Node& node, const ValueIds& ids) {
        Node copy = node;
        // ONNX requires that a function's operators be the same under its imports and under the model's.
        if (node.opset > 0)
            copy.opset = static_cast<int32_t>(m_model.opsets.try_emplace(node.domain, node.opset).first->second);
        for (std::vector<ValueId>* list : {&copy.inputs, &copy.outputs}) {
            for (ValueId& value : *list)
                value = value == noId ? noId : ids[value];
        }
        copy.attributes.clear();
        for (const Attribute& attribute : node.attributes) {
            if (std::optional<Attribute> own = bound(attribute))
                copy.attributes.push_back(std::move(*own));
        }
        forEachSubgraph(copy, [&](GraphId& subgraph) { subgraph = copySubgraph(subgraph, ids); });
        return copy;
    }

    GraphId copySubgraph(GraphId id, const ValueIds& outerIds) {
        Graph graph = m_source.graphs[id];
        ValueIds ids(graph.values.size());
        std::iota(ids.begin(), ids.end(), 0);
        for (size_t value = 0; value < ids.size(); ++value) {
            if (ValueId& outer = graph.values[value].outer; outer != noId) {
                outer = outerIds[outer];
                ids[value] = outer == noId ? noId : ids[value];
            }
        }
        // A function's names were apart from the caller's. Those of ports may matter to the operator.
        if (m_context.function != noId) {
            std::vector<bool> isPort(ids.size());
            for (const auto* ports : {&graph.inputs, &graph.outputs}) {
                for (const ValueId port : *ports)
                    isPort[port] = true;
            }
            for (size_t value = 0; value < ids.size(); ++value) {
                if (!isPort[value] && m_source.graphs[id].values[value].outer == noId)
                    graph.values[value].name = m_names.make(graph.values[value].name);
            }
        }
        // Its place is taken first, since a subgraph comes after the graph that holds it.
        const auto place = static_cast<GraphId>(m_model.graphs.size());
        m_model.graphs.emplace_back();
        for (Node& node : graph.nodes)
            node = copyNode(node, ids);
        m_model.graphs[place] = std::move(graph);
        return place;
    }

    const Model& m_source;
    const Node& m_context;
    GraphId m_into;
    Model& m_model;
    Names& m_names;
    std::string m_scope;
};

/// The graph that is to take a node's place, or noId.
using Choose = GraphId (*)(const Draft&, NodeRef);

std::optional<Rewrite> inlineGraphs(const Draft& draft, Choose choose) {
    const Model& source = draft.model();
    if (std::ranges::all_of(draft.nodes(), [&](NodeRef at) { return choose(draft, at) == noId; }))
        return std::nullopt;
    Rewrite result{source};
    Names names(source);
    for (const GraphId id : graphsInUse(source))
        result.model.graphs[id].nodes.clear();
    for (const NodeRef at : draft.nodes()) {
        const GraphId chosen = choose(draft, at);
        if (chosen == noId) {
            result.model.graphs[at.graph].nodes.push_back(source.node(at));
            continue;
        }
        const Graph& body = source.graphs[chosen];
        const size_t first = result.model.graphs[at.graph].nodes.size();
        const size_t firstGraph = result.model.graphs.size();
        Inliner(draft, at, result.model, names).append(body);
        for (Node& node : std::span(result.model.graphs[at.graph].nodes).subspan(first))
            node.origin = {at};
        for (Graph& added : std::span(result.model.graphs).subspan(firstGraph))
            std::ranges::for_each(added.nodes, [at](Node& node) { node.origin = {at}; });
        result.changes.push_back(draft.changeAt(at, fill(Text::tr("its body; nodes: %1"), body.nodes.size())));
    }
    finishEdit(result.model, draft.readCounts());
    return result;
}

GraphId calledBody(const Draft& draft, NodeRef at) {
    const Node& call = draft.model().node(at);
    // A graph that is handed to a function would have to capture values through the body's own subgraphs.
    if (call.function == noId || !call.subgraphs().empty())
        return noId;
    const Graph& body = draft.model().graphs[call.function];
    const bool fits = call.inputs.size() <= body.inputs.size() && call.outputs.size() <= body.outputs.size();
    return fits ? call.function : noId;
}

GraphId takenBranch(const Draft& draft, NodeRef at) {
    const Node& node = draft.model().node(at);
    const Tensor* condition =
        node.is("If") && node.input(0) != noId ? draft.constantOf({at.graph, node.input(0)}) : nullptr;
    if (!condition || condition->count() != 1 || condition->type() != ElementType::Bool)
        return noId;
    const auto* branch = node.find<Subgraph>(condition->ints()[0] != 0 ? "then_branch" : "else_branch");
    return branch && draft.model().graphs[branch->graph].outputs.size() == node.outputs.size() ? branch->graph : noId;
}

std::optional<Rewrite> inlineFunctions(const Draft& draft) {
    if (std::optional<Rewrite> result = inlineGraphs(draft, calledBody))
        return result;
    const Model& model = draft.model();
    if (model.functions.empty() ||
        std::ranges::any_of(draft.nodes(), [&](NodeRef at) { return model.node(at).function != noId; }))
        return std::nullopt;
    Rewrite result{model};
    for (const Function& function : std::exchange(result.model.functions, {}))
        result.changes.push_back({.where = toText(function.name), .before = Text::tr("function")});
    return result;
}

std::optional<Rewrite> inlineBranches(const Draft& draft) {
    return inlineGraphs(draft, takenBranch);
}

} // namespace

Rules inliningRules() {
    return {{.id = "inline-functions",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Put the body of each local function in place of its calls"),
             .use = RewriteRule::Use::Always,
             .editModel = inlineFunctions},
            {.id = "inline-branches",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Replace an If on a constant by the branch that it takes"),
             .use = RewriteRule::Use::Always,
             .editModel = inlineBranches}};
}

} // namespace opscope::rewrite
