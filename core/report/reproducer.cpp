#include "report/reproducer.h"

#include "base/error.h"
#include "base/version.h"
#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::report {
namespace {

/// Older files have no opsets or attribute types, and today's tools refuse them.
constexpr int64_t oldestCheckedIr = 3;

/// In the order in which they run. A node inside one that is picked comes along with that.
std::vector<NodeRef> pickWorkingNodes(const Model& working, const std::vector<NodeRef>& sourceNodes) {
    const std::set<NodeRef> chosen(sourceNodes.begin(), sourceNodes.end());
    std::vector<NodeRef> picked;
    std::vector<GraphId> graphs = {mainGraph};
    for (size_t next = 0; next < graphs.size(); ++next) {
        for (NodeRef ref{graphs[next], 0}; ref.node < std::ssize(working.graphs[ref.graph].nodes); ++ref.node) {
            const Node& node = working.node(ref);
            if (std::ranges::any_of(node.origin, [&](NodeRef origin) { return chosen.contains(origin); }))
                picked.push_back(ref);
            else
                std::ranges::copy(node.subgraphs(), std::back_inserter(graphs));
        }
    }
    return picked;
}

/// Exporters leave stack traces and paths in these.
void dropNotes(Graph& graph) {
    graph.doc = graph.opaque = {};
    graph.metadata.clear();
    for (Value& value : graph.values)
        value.opaque.clear();
    for (Node& node : graph.nodes) {
        node.doc = node.opaque = {};
        node.metadata.clear();
    }
}

class Extraction {
public:
    Extraction(const Model& working, Model& result) : m_working(working), m_result(result) {}

    void addNode(NodeRef ref) {
        Node node = m_working.node(ref);
        for (auto* reads : {&node.inputs, &node.captures}) {
            for (ValueId& value : *reads)
                value = value == noId ? noId : copyOfRead({ref.graph, value});
        }
        for (ValueId& output : node.outputs) {
            if (output == noId)
                continue;
            const ValueRef original{ref.graph, output};
            const Value& value = m_working.value(original);
            output = m_copies[original] = m_result.main().addValue({.name = value.name, .type = value.type});
        }
        m_result.opsets.try_emplace(node.domain, std::max(node.opset, 1));
        const size_t firstInner = m_result.graphs.size();
        copySubgraphs({mainGraph, m_result.main().addNode(std::move(node))});
        linkCaptures(ref.graph, firstInner);
    }

    void addOutputs(const std::vector<NodeRef>& picked) {
        std::set<ValueRef> needed;
        const std::set<NodeRef> isPicked(picked.begin(), picked.end());
        for (GraphId id = 0; id < std::ssize(m_working.graphs); ++id) {
            const Graph& graph = m_working.graphs[id];
            for (const ValueId output : graph.outputs)
                needed.insert({id, output});
            for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
                if (!isPicked.contains({id, node}))
                    forEachRead(graph.nodes[node], [&](ValueId value) { needed.insert({id, value}); });
            }
        }
        Graph& graph = m_result.main();
        const auto readers = readersOf(graph);
        for (const auto& [original, copy] : m_copies) {
            if (graph.values[copy].producer != noId && (readers[copy].empty() || needed.contains(original)))
                graph.outputs.push_back(copy);
        }
        std::ranges::sort(graph.outputs);
    }

private:
    ValueId copyOfRead(ValueRef ref) {
        while (m_working.value(ref).outer != noId)
            ref = {m_working.graphs[ref.graph].parent.graph, m_working.value(ref).outer};
        if (const auto known = m_copies.find(ref); known != m_copies.end())
            return known->second;
        const Value& value = m_working.value(ref);
        if (!value.constant && !value.type.other && value.type.element == ElementType::Undefined)
            throw Error(Text::tr("The type of `%1` is not known, so it cannot be an input. Select the node that "
                                 "makes it too."),
                        value.name);
        const ValueId copy =
            m_result.main().addValue({.name = value.name, .type = value.type, .constant = value.constant});
        if (!value.constant)
            m_result.main().inputs.push_back(copy);
        return m_copies[ref] = copy;
    }

    /// Brings over all the graphs below a node of the result, whose attributes still name the working model's.
    void copySubgraphs(NodeRef top) {
        std::vector<NodeRef> holders = {top};
        while (!holders.empty()) {
            const NodeRef holder = holders.back();
            holders.pop_back();
            std::vector<Attribute> attributes = m_result.node(holder).attributes;
            const auto copy = [&](Subgraph& held) {
                m_result.graphs.push_back(m_working.graphs[held.graph]);
                m_result.graphs.back().parent = holder;
                held.graph = std::ssize(m_result.graphs) - 1;
                for (NodeId node = 0; node < std::ssize(m_result.graphs.back().nodes); ++node)
                    holders.push_back({held.graph, node});
            };
            for (Attribute& attribute : attributes) {
                if (auto* one = std::get_if<Subgraph>(&attribute.value))
                    copy(*one);
                else if (auto* many = std::get_if<std::vector<Subgraph>>(&attribute.value))
                    std::ranges::for_each(*many, copy);
            }
            m_result.graphs[holder.graph].nodes[holder.node].attributes = std::move(attributes);
        }
    }

    void linkCaptures(GraphId workingGraph, size_t firstInner) {
        for (size_t id = firstInner; id < m_result.graphs.size(); ++id) {
            if (m_result.graphs[id].parent.graph != mainGraph)
                continue;
            for (Value& value : m_result.graphs[id].values) {
                if (value.outer != noId)
                    value.outer = copyOfRead({workingGraph, value.outer});
            }
        }
    }

    const Model& m_working;
    Model& m_result;
    std::map<ValueRef, ValueId> m_copies;
};

} // namespace

Model extractNodes(const Document& document, const std::vector<NodeRef>& sourceNodes) {
    const std::vector<NodeRef> picked = pickWorkingNodes(document.working, sourceNodes);
    if (picked.empty())
        throw Error(Text::tr("There is nothing to export: select nodes that the model's outputs need."));
    Model result{.format = document.source->format,
                 .formatVersion = std::max(document.source->formatVersion, oldestCheckedIr),
                 .producer = "Opscope",
                 .producerVersion = opscopeVersion()};
    result.main().name = "reproducer";
    Extraction extraction(document.working, result);
    for (const NodeRef ref : picked)
        extraction.addNode(ref);
    extraction.addOutputs(picked);
    if (const auto own = document.working.opsets.find(""); own != document.working.opsets.end())
        result.opsets.insert(*own);
    std::ranges::for_each(result.graphs, dropNotes);
    return result;
}

} // namespace opscope::report
