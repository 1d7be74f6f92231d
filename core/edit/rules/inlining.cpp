// Puts a function's body in the place of its call, and the taken branch in the place of an If that is decided.
#include "edit/rule.h"
#include "ir/traversal.h"
#include "ops/inliner.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// By value of one graph: its id in another. noId stands for an input that a call omits.
using CopiedIds = std::vector<std::optional<ValueId>>;

/// Unlike analysis, it keeps all that the file says of a body, and leaves the calls in it for the next round. Recurses
/// into subgraphs, whose depth the readers have limited.
class BodyCopier {
public:
    BodyCopier(const Model& source, Model& model, Inliner& inliner)
        : m_source(source), m_model(model), m_inliner(inliner), m_names(namesInUse(source)) {}

    void append(NodeRef at, GraphId bodyId) {
        const Node& site = m_source.node(at);
        const Graph& body = m_source.graphs[bodyId];
        InlineFrame around{.source = at.graph, .target = at.graph};
        InlineFrame frame = m_inliner.enterInPlace(around, site, {at}, {bodyId, &around});
        frame.scope = displayName(m_source.graphs[at.graph], site) + '/';
        mapValues(frame, site);
        for (const NodeId node : m_inliner.orderOf(frame)) {
            Node copy = copyNode(frame, body.nodes[node], frame.values);
            if (!copy.name.empty())
                copy.name = m_names.make(frame.scope + copy.name);
            m_model.graphs[at.graph].nodes.push_back(std::move(copy));
        }
        for (size_t i = 0; i < site.outputs.size(); ++i) {
            if (const ValueId result = *frame.values[body.outputs[i]];
                site.outputs[i] != noId && result != site.outputs[i])
                m_model.graphs[at.graph].nodes.push_back({.op = "Identity",
                                                          .opset = importedOpset("", GraphBuilder::commonSpelling),
                                                          .inputs = {result},
                                                          .outputs = {site.outputs[i]},
                                                          .origin = frame.callSites});
        }
    }

private:
    /// ONNX requires that a function's operators be the same under its imports and under the model's.
    int32_t importedOpset(const std::string& domain, int32_t otherwise) {
        return static_cast<int32_t>(m_model.opsets.try_emplace(domain, otherwise).first->second);
    }

    void mapValues(InlineFrame& frame, const Node& site) {
        const Graph& body = m_source.graphs[frame.source];
        CopiedIds& ids = frame.values;
        for (size_t i = 0; frame.call && i < body.inputs.size(); ++i)
            ids[body.inputs[i]] = site.input(i);
        for (size_t i = 0; i < site.outputs.size(); ++i) {
            if (site.outputs[i] != noId && body.values[body.outputs[i]].producer != noId && !ids[body.outputs[i]])
                ids[body.outputs[i]] = site.outputs[i];
        }
        for (size_t id = 0; id < ids.size(); ++id) {
            if (ids[id] || body.values[id].outer != noId) {
                ids[id] = ids[id].value_or(body.values[id].outer);
                continue;
            }
            Value copy = body.values[id];
            copy.name = m_names.make(frame.scope + copy.name);
            ids[id] = m_model.graphs[frame.target].addValue(std::move(copy));
        }
    }

    Node copyNode(InlineFrame& frame, const Node& node, const CopiedIds& ids) {
        Node copy = node;
        copy.origin = frame.callSites;
        copy.opset = node.opset > 0 ? importedOpset(node.domain, node.opset) : node.opset;
        for (std::vector<ValueId>* list : {&copy.inputs, &copy.outputs}) {
            for (ValueId& value : *list)
                value = value == noId ? noId : *ids[value];
        }
        copy.attributes.clear();
        for (const Attribute& attribute : node.attributes) {
            if (const AttributeValue* bound = m_inliner.bind(frame, attribute).value)
                copy.attributes.push_back(bound == &attribute.value ? attribute : Attribute{attribute.name, *bound});
        }
        forEachSubgraph(copy, [&](GraphId& subgraph) { subgraph = copySubgraph(frame, subgraph, ids); });
        return copy;
    }

    GraphId copySubgraph(InlineFrame& frame, GraphId id, const CopiedIds& outerIds) {
        Graph graph = m_source.graphs[id];
        std::vector<bool> isPort(graph.values.size());
        for (const auto* ports : {&graph.inputs, &graph.outputs}) {
            for (const ValueId port : *ports)
                isPort[port] = true;
        }
        CopiedIds ids;
        for (Value& value : graph.values) {
            const auto own = static_cast<ValueId>(ids.size());
            const bool isCaptured = value.outer != noId;
            if (isCaptured)
                value.outer = *outerIds[value.outer];
            // A function's names were apart from the caller's. Those of ports may matter to the operator.
            if (!isCaptured && frame.call && !isPort[own])
                value.name = m_names.make(value.name);
            ids.emplace_back(isCaptured && value.outer == noId ? noId : own);
        }
        // Its place is taken first, since a subgraph comes after the graph that holds it.
        const auto place = static_cast<GraphId>(m_model.graphs.size());
        m_model.graphs.emplace_back();
        for (Node& node : graph.nodes)
            node = copyNode(frame, node, ids);
        m_model.graphs[place] = std::move(graph);
        return place;
    }

    const Model& m_source;
    Model& m_model;
    Inliner& m_inliner;
    NamePool m_names;
};

std::optional<bool> conditionOf(const Draft& draft, NodeRef at) {
    const ValueId input = draft.model().node(at).input(0);
    const Tensor* condition = input == noId ? nullptr : draft.constantOf({at.graph, input});
    if (!condition || condition->count() != 1 || condition->type() != ElementType::Bool)
        return std::nullopt;
    return condition->ints()[0] != 0;
}

std::optional<Rewrite> inlineGraphs(const Draft& draft, bool (*isSite)(const Node&)) {
    const Model& source = draft.model();
    Inliner inliner(source);
    const auto bodyAt = [&](NodeRef at) {
        const Node& site = source.node(at);
        if (!isSite(site))
            return noId;
        InlineFrame frame;
        const GraphId body = inliner.bodyOf(frame, site, site.is("If") ? conditionOf(draft, at) : std::nullopt).graph;
        return body != noId && inliner.fits(site, body) ? body : noId;
    };
    if (std::ranges::all_of(draft.nodes(), [&](NodeRef at) { return bodyAt(at) == noId; }))
        return std::nullopt;
    Rewrite result{source};
    BodyCopier copier(source, result.model, inliner);
    for (const GraphId id : graphsInUse(source))
        result.model.graphs[id].nodes.clear();
    for (const NodeRef at : draft.nodes()) {
        const GraphId body = bodyAt(at);
        if (body == noId) {
            result.model.graphs[at.graph].nodes.push_back(source.node(at));
            continue;
        }
        copier.append(at, body);
        result.changes.push_back(
            draft.changeAt(at, fill(Text::tr("its body; nodes: %1"), source.graphs[body].nodes.size())));
    }
    finishEdit(result.model, draft.readCounts());
    return result;
}

std::optional<Rewrite> inlineFunctions(const Draft& draft) {
    // A graph that is handed to a function would have to capture values through the body's own subgraphs.
    const auto isPlainCall = [](const Node& node) { return node.function != noId && node.subgraphs().empty(); };
    if (std::optional<Rewrite> result = inlineGraphs(draft, isPlainCall))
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
    return inlineGraphs(draft, [](const Node& node) { return node.is("If"); });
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
