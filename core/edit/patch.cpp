#include "edit/patch.h"

#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

/// The last node takes the name and the notes of the replaced one, unless the patch has a copy that keeps them.
void nameNodes(std::vector<Node>& nodes, const Node& replaced, const std::string& stem, Names& names) {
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

/// The patch's nodes with the ids of `graph`, which gains the new values.
std::vector<Node> splice(const Patch& patch, const Node& replaced, Graph& graph, Names& names) {
    const std::string stem = displayName(graph, replaced);
    std::vector<ValueId> ids = patch.standsFor;
    std::vector<Node> nodes = patch.nodes;
    for (Node& node : nodes) {
        for (std::vector<ValueId>* list : {&node.inputs, &node.outputs}) {
            for (ValueId& id : *list) {
                if (id != noId && ids[id] == noId) {
                    const Value& value = patch.values[id];
                    ids[id] = graph.addValue({.name = names.make(stem + '/' + value.name),
                                              .constant = list == &node.inputs ? value.constant : std::nullopt});
                }
                id = id == noId ? noId : ids[id];
            }
        }
    }
    nameNodes(nodes, replaced, stem, names);
    return nodes;
}

} // namespace

Patched applyPatches(const Draft& draft, const std::vector<Patch>& patches) {
    Patched result{draft.model(), std::vector<std::vector<NodeRef>>(patches.size())};
    NodeTable<int> patchAt(draft.model(), noId);
    std::vector<size_t> addedNodes(draft.model().graphs.size());
    std::vector<size_t> addedValues(addedNodes.size());
    for (int i = 0; i < std::ssize(patches); ++i) {
        patchAt[patches[i].at] = i;
        addedNodes[patches[i].at.graph] += patches[i].nodes.size();
        addedValues[patches[i].at.graph] += std::ranges::count(patches[i].standsFor, noId);
    }

    Names names(draft.model());
    for (const GraphId id : graphsInUse(draft.model())) {
        Graph& graph = result.model.graphs[id];
        std::vector<Node> old = std::exchange(graph.nodes, {});
        graph.nodes.reserve(old.size() + addedNodes[id]);
        graph.values.reserve(graph.values.size() + addedValues[id]);
        for (NodeId node = 0; node < std::ssize(old); ++node) {
            if (patchAt[{id, node}] == noId) {
                graph.nodes.push_back(std::move(old[node]));
                continue;
            }
            for (Node& added : splice(patches[patchAt[{id, node}]], old[node], graph, names)) {
                added.origin = {{id, node}}; // Only until the nodes have their final places.
                graph.nodes.push_back(std::move(added));
            }
        }
    }
    finishEdit(result.model, draft.readCounts());

    for (const GraphId id : graphsInUse(result.model)) {
        std::vector<Node>& nodes = result.model.graphs[id].nodes;
        for (NodeId node = 0; node < std::ssize(nodes); ++node) {
            for (const NodeRef at : std::exchange(nodes[node].origin, {}))
                result.placed[patchAt[at]].push_back({id, node});
        }
    }
    return result;
}

} // namespace opscope::rewrite
