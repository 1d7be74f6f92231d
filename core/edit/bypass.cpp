#include "edit/bypass.h"

#include <algorithm>
#include <numeric>

namespace opscope::rewrite {
namespace {

/// By graph: the names of the ports of the subgraphs below it that belong to operators of other domains. Such an
/// operator may find them by name, so no value that the subgraph sees may come to have one.
std::map<GraphId, std::set<std::string_view>> reservedNames(const Model& model) {
    std::map<GraphId, std::set<std::string_view>> names;
    for (const GraphId id : graphsInUse(model)) {
        const Graph& graph = model.graphs[id];
        if (id == mainGraph || model.node(graph.parent).domain.empty())
            continue;
        for (NodeRef holder = graph.parent; holder.isValid(); holder = model.graphs[holder.graph].parent) {
            for (const auto* ports : {&graph.inputs, &graph.outputs}) {
                for (const ValueId port : *ports)
                    names[holder.graph].insert(graph.values[port].name);
            }
        }
    }
    return names;
}

} // namespace

void dropMarked(const Draft& draft, const NodeTable<char>& isMarked, Rewrite& rewrite) {
    rewrite.keeps = Rewrite::Keeps::Facts;
    std::vector<Graph>& graphs = rewrite.model.graphs;
    for (const GraphId id : graphsInUse(draft.model())) {
        const Node* first = graphs[id].nodes.data();
        std::erase_if(graphs[id].nodes, [&](const Node& node) { return isMarked.ofGraph(id)[&node - first]; });
    }
    finishEdit(rewrite.model, draft.readCounts());
}

Bypass::Bypass(const Draft& draft)
    : m_draft(draft), m_reserved(reservedNames(draft.model())), m_standIns(draft.model().graphs.size()),
      m_isDropped(draft.model()) {}

ValueId Bypass::standInFor(ValueRef value) const {
    const std::vector<ValueId>& standIns = m_standIns[value.graph];
    while (value.isValid() && !standIns.empty() && standIns[value.value] != value.value)
        value.value = standIns[value.value];
    return value.value;
}

void Bypass::drop(NodeRef at, const std::vector<ValueId>& equals, const QString& after) {
    const Graph& graph = m_draft.model().graphs[at.graph];
    std::vector<std::pair<ValueId, ValueId>> goneAndKept;
    for (size_t i = 0; i < equals.size(); ++i) {
        ValueId gone = graph.nodes[at.node].output(i);
        ValueId kept = standInFor({at.graph, equals[i]});
        if (gone == noId)
            continue;
        if (m_draft.isOutput({at.graph, gone})) { // An output keeps its name, so the earlier node gives it.
            if (graph.values[kept].producer == noId || m_draft.isOutput({at.graph, kept}))
                return;
            std::swap(gone, kept);
        }
        if (m_reserved[at.graph].contains(graph.values[kept].name))
            return;
        goneAndKept.emplace_back(gone, kept);
    }
    std::vector<ValueId>& standIns = m_standIns[at.graph];
    if (standIns.empty()) {
        standIns.resize(graph.values.size());
        std::iota(standIns.begin(), standIns.end(), 0);
    }
    for (const auto& [gone, kept] : goneAndKept)
        standIns[gone] = kept;
    m_isDropped[at] = true;
    m_changes.push_back(changeAt(m_draft.model(), at, {.after = after}));
}

void Bypass::substitute(Rewrite& rewrite, GraphId id) const {
    Model& model = rewrite.model;
    const auto standIn = [&](ValueId value) { return standInFor({id, value}); };
    for (ValueId value = 0; value < std::ssize(m_standIns[id]); ++value) {
        if (standIn(value) == value)
            continue;
        rewrite.moved.push_back({{id, value}, {id, standIn(value)}});
        if (const NodeId producer = model.graphs[id].values[value].producer; producer != noId)
            model.graphs[id].nodes[producer].origin = {{id, producer}};
    }
    for (Node& node : model.graphs[id].nodes) {
        renumber(node, standIn);
        for (const GraphId subgraph : node.subgraphs()) {
            for (Value& value : model.graphs[subgraph].values)
                value.outer = standIn(value.outer);
        }
    }
}

std::optional<Rewrite> Bypass::finish() && {
    if (m_changes.empty())
        return std::nullopt;
    Rewrite result{m_draft.model(), std::move(m_changes)};
    for (GraphId id = 0; id < std::ssize(m_standIns); ++id) {
        if (!m_standIns[id].empty())
            substitute(result, id);
    }
    dropMarked(m_draft, m_isDropped, result);
    return result;
}

} // namespace opscope::rewrite
