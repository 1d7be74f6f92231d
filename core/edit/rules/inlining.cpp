// Puts a function's body in the place of its call, and the taken branch in the place of an If that is decided.
#include "edit/rule.h"
#include "ir/traversal.h"
#include "ops/inliner.h"

#include <algorithm>
#include <set>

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
        const Origin origin = site.origin.empty() ? Origin{at} : site.origin; // The call may have been inlined itself.
        InlineFrame frame = m_inliner.enterInPlace(around, site, origin, {bodyId, &around});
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
        renumber(copy, [&](ValueId value) { return *ids[value]; });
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
        std::set<ValueId> ports(graph.inputs.begin(), graph.inputs.end());
        ports.insert(graph.outputs.begin(), graph.outputs.end());
        CopiedIds ids;
        for (Value& value : graph.values) {
            const auto own = static_cast<ValueId>(ids.size());
            const bool isCaptured = value.outer != noId;
            if (isCaptured)
                value.outer = *outerIds[value.outer];
            // A function's names were apart from the caller's. Those of ports may matter to the operator.
            if (!isCaptured && frame.call && !ports.contains(own))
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

/// One round, at the nodes for which `bodyAt` gives a graph that fits. Nothing if there is no such node.
std::optional<Model> inlineBodies(const Model& source, const std::function<GraphId(const Inliner&, NodeRef)>& bodyAt,
                                  std::vector<Change>& changes) {
    Inliner inliner(source);
    const auto isSite = [&](NodeRef at) {
        const GraphId body = bodyAt(inliner, at);
        return body != noId && inliner.fits(source.node(at), body);
    };
    const std::vector<NodeRef> nodes = nodesInUse(source);
    if (std::ranges::none_of(nodes, isSite))
        return std::nullopt;
    Model model = source;
    BodyCopier copier(source, model, inliner);
    for (const GraphId id : graphsInUse(source))
        model.graphs[id].nodes.clear();
    for (const NodeRef at : nodes) {
        if (!isSite(at)) {
            model.graphs[at.graph].nodes.push_back(source.node(at));
            continue;
        }
        const GraphId body = bodyAt(inliner, at);
        copier.append(at, body);
        changes.push_back(
            changeAt(source, at, {.after = fill(Text::tr("its body; nodes: %1"), source.graphs[body].nodes.size())}));
    }
    finishEdit(model, countReads(source));
    return model;
}

/// It needs no analysis, so it goes on to the calls within calls at once.
std::optional<Rewrite> inlineFunctions(const Draft& draft) {
    if (draft.model().functions.empty())
        return std::nullopt;
    Rewrite result{draft.model()};
    Model& model = result.model;
    // A graph that is handed to a function would have to capture values through the body's own subgraphs.
    const auto bodyAt = [&](const Inliner&, NodeRef at) {
        return model.node(at).subgraphs().empty() ? model.node(at).function : noId;
    };
    for (int depth = 0; std::optional<Model> inlined = inlineBodies(model, bodyAt, result.changes); ++depth) {
        Inliner::checkNesting(depth);
        draft.progress().throwIfCancelled();
        model = std::move(*inlined);
    }
    if (std::ranges::all_of(nodesInUse(model), [&](NodeRef at) { return model.node(at).function == noId; })) {
        for (const Function& function : std::exchange(model.functions, {}))
            result.changes.push_back({.where = toText(function.name), .before = Text::tr("function")});
    }
    return result.changes.empty() ? std::nullopt : std::optional(std::move(result));
}

std::optional<Rewrite> inlineBranches(const Draft& draft) {
    const auto takenBranch = [&](const Inliner& inliner, NodeRef at) {
        const Node& node = draft.model().node(at);
        const Tensor* condition =
            node.is("If") && node.input(0) != noId ? draft.constantOf({at.graph, node.input(0)}) : nullptr;
        if (!condition || condition->count() != 1 || condition->type() != ElementType::Bool)
            return noId;
        InlineFrame frame;
        return inliner.bodyOf(frame, node, condition->ints()[0] != 0).graph;
    };
    std::vector<Change> changes;
    std::optional<Model> model = inlineBodies(draft.model(), takenBranch, changes);
    return model ? std::optional(Rewrite{std::move(*model), std::move(changes)}) : std::nullopt;
}

} // namespace

Rules inliningRules() {
    return {{.id = "inline-functions",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Put the body of each local function in place of its calls"),
             .editModel = inlineFunctions},
            {.id = "inline-branches",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Replace an If on a constant by the branch that it takes"),
             .editModel = inlineBranches}};
}

} // namespace opscope::rewrite
