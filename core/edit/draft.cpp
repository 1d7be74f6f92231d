#include "edit/draft.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Shapes, axes and bounds have no more elements than this, and a copy of one costs less than a node does.
constexpr int64_t maxElementsOfASetting = 64;

/// A rewrite's origins name the nodes of an earlier model, and the next rewrite must not take them for its own.
std::shared_ptr<const Model> asSource(Model model) {
    for (Graph& graph : model.graphs) {
        for (Node& node : graph.nodes)
            node.origin.clear();
    }
    return std::make_shared<const Model>(std::move(model));
}

bool addsComputedValues(const Model& before, const Model& after) {
    for (size_t id = 0; id < before.graphs.size(); ++id) {
        const auto added = std::span(after.graphs[id].values).subspan(before.graphs[id].values.size());
        if (std::ranges::any_of(added, [](const Value& value) { return value.producer != noId; }))
            return true;
    }
    return false;
}

} // namespace

Draft::Draft(Model model, const Progress& progress) : Draft(asSource(std::move(model)), progress) {}

Draft::Draft(std::shared_ptr<const Model> model, const Progress& progress)
    : m_model(std::move(model)), m_progress(progress), m_nodes(nodesInUse(*m_model)) {
    analyzeModel();
    index();
}

Draft::Draft(Model model, const Draft& before, const ValueMap& map)
    : m_model(asSource(std::move(model))), m_progress(before.m_progress), m_nodes(nodesInUse(*m_model)) {
    if (!before.document().faults.empty() || addsComputedValues(before.model(), *m_model)) {
        analyzeModel();
    } else {
        m_analysis = before.m_analysis;
        m_isAnalyzed = before.m_isAnalyzed;
        m_isSound = NodeTable<char>(*m_model);
        for (const NodeRef at : m_nodes)
            m_isSound[at] = std::ranges::any_of(map.originOf(at), [&](NodeRef old) { return before.isSound(old); });
    }
    index();
}

void Draft::analyzeModel() {
    const Model& source = model();
    m_analysis = std::make_shared<const ProvedDocument>(
        analyzeWithProofs(m_model, {.keepSymbolicBatch = true, .keepDefaultedInputs = true}, m_progress));
    m_isSound = NodeTable<char>(source);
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
    for (const GraphId id : graphsInUse(source)) {
        const NodeRef holder = source.graphs[id].parent;
        m_isAnalyzed[id] = id == mainGraph || (m_isAnalyzed[holder.graph] && keepsSubgraphs[holder]);
    }
}

void Draft::index() {
    m_readCounts = countReads(model());
    for (const Graph& graph : model().graphs)
        m_uses.emplace_back(graph.values.size());
    m_readers.resize(model().graphs.size());
    for (const GraphId id : graphsInUse(model()))
        noteUses(id);
    m_steps = findSteps(model(), [this](ValueRef ref) -> auto& { return typeOf(ref); });
}

void Draft::noteUses(GraphId id) {
    const Graph& graph = model().graphs[id];
    const auto countUse = [&](ValueId value) {
        const ValueRef definition = definitionOf({id, value});
        ++m_uses[definition.graph][definition.value].count;
    };
    const auto forEachInput = [&graph](auto visit) {
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            for (const ValueId input : graph.nodes[node].inputs) {
                if (input != noId)
                    visit(input, node);
            }
        }
    };
    m_readers[id] = IdLists(graph.values.size(), forEachInput);
    forEachInput([&](ValueId input, NodeId) { countUse(input); });
    for (const ValueId output : graph.outputs) {
        m_uses[id][output].isOutput = true;
        countUse(output);
    }
    for (ValueRef ref{id, 0}; ref.value < std::ssize(graph.values); ++ref.value) {
        const Value& value = graph.values[ref.value];
        if (value.constant && !isInAnalysis(ref)) {
            m_otherTypes.emplace(ref, ValueType::tensor(value.constant->type(), value.constant->dims()));
        } else if (!value.constant && !m_isAnalyzed[id]) {
            if (auto& shape = m_otherTypes.emplace(ref, value.type).first->second.shape)
                shape.emplace(shape->size());
        }
    }
}

bool Draft::isInferred(ValueRef value) const {
    return m_isAnalyzed[value.graph] && isInAnalysis(value) &&
           document().workingValues[value.graph][value.value].isValid();
}

const ValueType& Draft::typeOf(ValueRef value) const {
    if (isInferred(value))
        return *m_analysis->provedTypeOf(value);
    const Value& own = model().value(value);
    if (own.outer != noId)
        return typeOf({model().graphs[value.graph].parent.graph, own.outer});
    const auto other = m_otherTypes.find(value);
    return other == m_otherTypes.end() ? own.type : other->second;
}

const Tensor* Draft::constantOf(ValueRef value) const {
    if (m_isAnalyzed[value.graph] && isInAnalysis(value))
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
    return readCount(value) == 1 && !readers(value).empty() ? readers(value).front() : noId;
}

} // namespace opscope::rewrite
