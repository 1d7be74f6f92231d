#include "rewrite/draft.h"

#include "graph/text.h"
#include "graph/traversal.h"

namespace opscope::rewrite {

Draft::Draft(Model model, const Progress& progress)
    : m_document(analyze(std::make_shared<const Model>(std::move(model)), {.keepSymbolicBatch = true}, progress)),
      m_readCounts(countReads(*m_document.source)), m_isSound(*m_document.source) {
    const Model& source = *m_document.source;
    for (const Graph& graph : source.graphs) {
        std::vector<bool>& isOutput = m_isOutput.emplace_back(graph.values.size());
        for (const ValueId output : graph.outputs)
            isOutput[output] = true;
    }
    NodeTable<char> keepsSubgraphs(source);
    for (const Graph& graph : m_document.working.graphs) {
        for (const Node& node : graph.nodes)
            m_isSound[node.origin.front()] = true;
        if (graph.parent.isValid())
            keepsSubgraphs[m_document.working.node(graph.parent).origin.front()] = true;
    }
    for (const NodeFault& fault : m_document.faults)
        m_isSound[m_document.working.node(fault.node).origin.front()] = false;
    m_isAnalyzed.resize(source.graphs.size());
    for (const GraphId id : graphsInUse(source)) {
        const NodeRef holder = source.graphs[id].parent;
        m_isAnalyzed[id] = id == mainGraph || (m_isAnalyzed[holder.graph] && keepsSubgraphs[holder]);
        for (NodeId node = 0; node < std::ssize(source.graphs[id].nodes); ++node)
            m_nodes.push_back({id, node});
    }
}

int32_t Draft::opset() const {
    const auto found = model().opsets.find("");
    return found == model().opsets.end() ? 0 : static_cast<int32_t>(std::min<int64_t>(found->second, INT32_MAX));
}

const ValueType& Draft::typeOf(ValueRef value) const {
    return m_isAnalyzed[value.graph] ? m_document.typeOf(value) : model().value(value).type;
}

const Tensor* Draft::constantOf(ValueRef value) const {
    if (m_isAnalyzed[value.graph])
        return m_document.constantOf(value);
    const Value& own = model().value(value);
    if (own.outer != noId)
        return constantOf({model().graphs[value.graph].parent.graph, own.outer});
    return own.constant ? &*own.constant : nullptr;
}

bool Draft::isStored(ValueRef value) const {
    const Graph& graph = model().graphs[value.graph];
    const Value& own = graph.values[value.value];
    if (own.outer != noId)
        return isStored({graph.parent.graph, own.outer});
    return constantOf(value) && (own.producer == noId || graph.nodes[own.producer].is("Constant"));
}

Change Draft::changeAt(NodeRef node, QString after) const {
    return {.where = toText(displayName(model().graphs[node.graph], model().node(node))),
            .before = nodeText(model().node(node)),
            .after = std::move(after)};
}

} // namespace opscope::rewrite
