#include "edit/patch.h"

#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

/// The last node takes the name and the notes of the replaced one, unless the patch has a copy that keeps them.
void nameNodes(std::vector<Node>& nodes, const Node& replaced, const std::string& stem, NamePool& names) {
    const bool hasCopy = std::ranges::any_of(nodes, [](const Node& node) { return !node.origin.empty(); });
    std::set<NodeRef> copied;
    for (Node& node : nodes) {
        if (!hasCopy && &node == &nodes.back()) {
            node.name = replaced.name;
            node.doc = replaced.doc;
            node.metadata = replaced.metadata;
        } else if (node.origin.empty() || !copied.insert(node.origin.front()).second) {
            node.name = names.make(stem + '/' + node.op);
        }
    }
}

/// The replaced node, and those before it that the patch has left without a reader, unless another patch has them.
Origin replacedNodes(const Patch& patch, const Model& before, const Model& after, NodeTable<char>& isTaken) {
    const NodeRef at = patch.at;
    Origin origin = {at};
    for (const NodeId absorbed : patch.absorbed)
        origin.push_back({at.graph, absorbed});
    for (size_t next = 0; next < origin.size(); ++next) {
        forEachRead(before.node(origin[next]), [&](ValueId value) {
            const NodeRef producer{at.graph, before.value({at.graph, value}).producer};
            const bool isGone = after.value({at.graph, value}).producer == noId;
            if (producer.isValid() && isGone && !std::exchange(isTaken[producer], true))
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
    const auto idInGraph = [&](ValueId id) {
        const Value& value = patch.values[id];
        if (value.source.isValid())
            return idOf(value.source.value);
        if (ids[id] == noId)
            ids[id] = graph.addValue({.name = names.make(stem + '/' + value.name),
                                      .constant = value.producer == noId ? value.constant : std::nullopt});
        return ids[id];
    };
    for (Node& node : nodes)
        renumber(node, idInGraph);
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
        for (const NodeId absorbed : patches[i].absorbed)
            patchAt[{patches[i].at.graph, absorbed}] = i;
        result.rewrite.changes.push_back(patches[i].change);
        addedNodes[patches[i].at.graph] += patches[i].nodes.size();
        addedValues[patches[i].at.graph] += std::ranges::count(patches[i].values, ValueRef(), &Value::source);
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
            const Patch& patch = patches[patchAt[{id, node}]];
            if (patch.at.node != node)
                continue;
            const std::string stem = displayName(graph, old[node]);
            std::vector<Node> nodes = splice(patch, stem, graph, names);
            nameNodes(nodes, old[node], stem, names);
            for (Node& added : nodes) {
                added.origin = {{id, node}};
                graph.nodes.push_back(std::move(added));
            }
        }
    }
    finishEdit(model, draft.readCounts());

    NodeTable<char> isTaken(draft.model());
    for (const NodeRef at : nodesInUse(model)) {
        Origin& origin = model.graphs[at.graph].nodes[at.node].origin;
        if (origin.empty())
            continue;
        const int patch = patchAt[origin.front()];
        std::vector<NodeRef>& placed = result.placed[patch];
        origin = placed.empty() ? replacedNodes(patches[patch], draft.model(), model, isTaken)
                                : model.node(placed.front()).origin;
        placed.push_back(at);
    }
    return result;
}

} // namespace opscope::rewrite
