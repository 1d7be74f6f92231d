#include "edit/patch.h"

#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

/// The last node takes the name and the notes of the replaced one, unless the patch has a copy that keeps them.
void nameNodes(std::vector<Node>& nodes, const Node& replaced, const std::string& stem, NamePool& names) {
    std::set<NodeRef> copied;
    std::vector<bool> keepsName;
    keepsName.reserve(nodes.size());
    for (const Node& node : nodes)
        keepsName.push_back(!node.origin.empty() && copied.insert(node.origin.front()).second);
    if (copied.empty()) {
        nodes.back().name = replaced.name;
        nodes.back().doc = replaced.doc;
        nodes.back().metadata = replaced.metadata;
        keepsName.back() = true;
    }
    for (size_t i = 0; i < nodes.size(); ++i) {
        if (!keepsName[i])
            nodes[i].name = names.make(stem + '/' + nodes[i].op);
    }
}

/// The replaced node, and those before it that the patch has left without a reader, unless another patch has them.
Origin originOf(NodeRef at, const Graph& before, const Graph& after, NodeTable<char>& isTaken) {
    Origin origin = {at};
    for (size_t next = 0; next < origin.size(); ++next) {
        forEachRead(before.nodes[origin[next].node], [&](ValueId value) {
            const NodeRef producer{at.graph, before.values[value].producer};
            if (producer.isValid() && after.values[value].producer == noId && !std::exchange(isTaken[producer], true))
                origin.push_back(producer);
        });
    }
    return origin;
}

} // namespace

std::vector<Node> splice(const Patch& patch, const std::string& stem, Graph& graph, NamePool& names,
                         const std::function<ValueId(ValueId)>& idOf) {
    std::vector<ValueId> ids(patch.values.size(), noId);
    std::vector<Node> nodes = patch.nodes;
    for (Node& node : nodes) {
        for (std::vector<ValueId>* list : {&node.inputs, &node.outputs}) {
            for (ValueId& id : *list) {
                if (id != noId && patch.standsFor[id] != noId) {
                    ids[id] = idOf(patch.standsFor[id]);
                } else if (id != noId && ids[id] == noId) {
                    const Value& value = patch.values[id];
                    ids[id] = graph.addValue({.name = names.make(stem + '/' + value.name),
                                              .constant = list == &node.inputs ? value.constant : std::nullopt});
                }
                id = id == noId ? noId : ids[id];
            }
        }
    }
    return nodes;
}

Patched applyPatches(const Draft& draft, const std::vector<Patch>& patches) {
    Patched result{{.model = draft.model(), .keeps = Rewrite::Keeps::Facts},
                   std::vector<std::vector<NodeRef>>(patches.size())};
    Model& model = result.rewrite.model;
    NodeTable<int> patchAt(draft.model(), noId);
    std::vector<size_t> addedNodes(draft.model().graphs.size());
    std::vector<size_t> addedValues(addedNodes.size());
    for (int i = 0; i < std::ssize(patches); ++i) {
        patchAt[patches[i].at] = i;
        result.rewrite.changes.push_back(patches[i].change);
        addedNodes[patches[i].at.graph] += patches[i].nodes.size();
        addedValues[patches[i].at.graph] += std::ranges::count(patches[i].standsFor, noId);
    }

    NamePool names = namesInUse(draft.model());
    for (const GraphId id : graphsInUse(draft.model())) {
        Graph& graph = model.graphs[id];
        std::vector<Node> old = std::exchange(graph.nodes, {});
        graph.nodes.reserve(old.size() + addedNodes[id]);
        graph.values.reserve(graph.values.size() + addedValues[id]);
        for (NodeId node = 0; node < std::ssize(old); ++node) {
            if (patchAt[{id, node}] == noId) {
                graph.nodes.push_back(std::move(old[node]));
                continue;
            }
            const std::string stem = displayName(graph, old[node]);
            std::vector<Node> nodes = splice(patches[patchAt[{id, node}]], stem, graph, names);
            nameNodes(nodes, old[node], stem, names);
            for (Node& added : nodes) {
                added.origin = {{id, node}};
                graph.nodes.push_back(std::move(added));
            }
        }
    }
    finishEdit(model, draft.readCounts());

    NodeTable<char> isTaken(draft.model());
    for (const GraphId id : graphsInUse(model)) {
        std::vector<Node>& nodes = model.graphs[id].nodes;
        for (NodeId node = 0; node < std::ssize(nodes); ++node) {
            Origin& origin = nodes[node].origin;
            if (origin.empty())
                continue;
            std::vector<NodeRef>& placed = result.placed[patchAt[origin.front()]];
            origin = placed.empty() ? originOf(origin.front(), draft.model().graphs[id], model.graphs[id], isTaken)
                                    : model.node(placed.front()).origin;
            placed.push_back({id, node});
        }
    }
    return result;
}

} // namespace opscope::rewrite
