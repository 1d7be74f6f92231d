#include "edit/draft.h"

#include "base/text.h"
#include "ir/traversal.h"

namespace opscope::rewrite {
namespace {

/// Shapes, axes and bounds have no more elements than this, and a copy of one costs less than a node does.
constexpr int64_t maxElementsOfASetting = 64;

} // namespace

Draft::Draft(Model model, const Progress& progress)
    : Draft(std::make_shared<const Model>(std::move(model)), progress) {}

Draft::Draft(std::shared_ptr<const Model> model, const Progress& progress)
    : m_analysis(std::make_shared<const ProvedDocument>(
          analyzeWithProofs(std::move(model), {.keepSymbolicBatch = true, .keepDefaultedInputs = true}, progress))),
      m_progress(progress), m_readCounts(countReads(this->model())), m_isSound(this->model()) {
    const Model& source = this->model();
    const Model& working = document().working;
    NodeTable<char> keepsSubgraphs(source);
    for (const Graph& graph : working.graphs) {
        for (const Node& node : graph.nodes)
            m_isSound[node.origin.front()] = true;
        if (graph.parent.isValid())
            keepsSubgraphs[working.node(graph.parent).origin.front()] = true;
    }
    for (const NodeFault& fault : document().faults)
        m_isSound[working.node(fault.node).origin.front()] = false;
    m_isAnalyzed.resize(source.graphs.size());
    for (const Graph& graph : source.graphs)
        m_uses.emplace_back(graph.values.size());
    for (const GraphId id : graphsInUse(source)) {
        const NodeRef holder = source.graphs[id].parent;
        m_isAnalyzed[id] = id == mainGraph || (m_isAnalyzed[holder.graph] && keepsSubgraphs[holder]);
        noteUses(id);
    }
    m_steps = findSteps(*this);
}

void Draft::noteUses(GraphId id) {
    const Graph& graph = model().graphs[id];
    const auto countUse = [&](ValueId value) {
        const ValueRef definition = definitionOf({id, value});
        ++m_uses[definition.graph][definition.value].count;
    };
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        m_nodes.push_back({id, node});
        for (const ValueId input : graph.nodes[node].inputs) {
            if (input != noId) {
                m_uses[id][input].lastReader = node;
                countUse(input);
            }
        }
    }
    for (const ValueId output : graph.outputs) {
        m_uses[id][output].isOutput = true;
        countUse(output);
    }
    for (ValueId value = 0; !m_isAnalyzed[id] && value < std::ssize(graph.values); ++value) {
        ValueType type = graph.values[value].type;
        if (type.shape)
            type.shape.emplace(type.shape->size());
        m_typesWithoutSizes.emplace(ValueRef{id, value}, std::move(type));
    }
}

int32_t Draft::opset() const {
    const auto found = model().opsets.find("");
    return found == model().opsets.end() ? 0 : static_cast<int32_t>(std::min<int64_t>(found->second, INT32_MAX));
}

bool Draft::isInferred(ValueRef value) const {
    return m_isAnalyzed[value.graph] && document().workingValues[value.graph][value.value].isValid();
}

const ValueType& Draft::typeOf(ValueRef value) const {
    if (isInferred(value))
        return *m_analysis->provedTypeOf(value);
    const Value& own = model().value(value);
    if (own.outer != noId)
        return typeOf({model().graphs[value.graph].parent.graph, own.outer});
    const auto sizeless = own.constant ? m_typesWithoutSizes.end() : m_typesWithoutSizes.find(value);
    return sizeless == m_typesWithoutSizes.end() ? own.type : sizeless->second;
}

const Tensor* Draft::constantOf(ValueRef value) const {
    if (m_isAnalyzed[value.graph])
        return document().constantOf(value);
    const Graph& graph = model().graphs[value.graph];
    const Value& own = graph.values[value.value];
    if (own.outer != noId)
        return constantOf({graph.parent.graph, own.outer});
    return own.constant && std::ranges::count(graph.inputs, value.value) == 0 ? &*own.constant : nullptr;
}

ValueRef Draft::definitionOf(ValueRef value) const {
    while (model().value(value).outer != noId)
        value = {model().graphs[value.graph].parent.graph, model().value(value).outer};
    return value;
}

bool Draft::isStored(ValueRef value) const {
    value = definitionOf(value);
    const NodeId producer = model().value(value).producer;
    return constantOf(value) && (producer == noId || model().node({value.graph, producer}).is("Constant"));
}

bool Draft::isWeight(ValueRef value) const {
    const Tensor* constant = constantOf(value);
    return constant && constant->count() > maxElementsOfASetting;
}

bool Draft::isTied(ValueRef value) const {
    while (value.value != noId && isWeight(value)) {
        value = definitionOf(value);
        if (m_uses[value.graph][value.value].count > 1)
            return true;
        const NodeId producer = model().value(value).producer;
        value.value = producer == noId ? noId : model().node({value.graph, producer}).input(0);
    }
    return false;
}

NodeId Draft::soleReader(ValueRef value) const {
    return readCount(value) == 1 ? m_uses[value.graph][value.value].lastReader : noId;
}

Change Draft::changeAt(NodeRef node, QString after) const {
    return {.where = toText(displayName(model().graphs[node.graph], model().node(node))),
            .before = nodeText(model().node(node)),
            .after = std::move(after)};
}

} // namespace opscope::rewrite
