#include "render/outline.h"

#include "ir/traversal.h"

namespace opscope {
namespace {

/// A chain of aliases is this long at most, which also ends the walk round a cycle.
constexpr int maxAliases = 8;

bool isAlias(const Model& model, const Node& node) {
    return model.format.roleOf(node) == NodeRole::Alias && node.input(0) != noId;
}

/// Whether the value is a weight or a literal, perhaps under another name. A computed constant is not.
bool isStored(const Model& model, ValueRef ref) {
    for (int aliases = 0; aliases <= maxAliases;) {
        const Graph& graph = model.graphs[ref.graph];
        const Value& value = graph.values[ref.value];
        if (value.outer != noId && graph.parent.isValid()) {
            ref = {graph.parent.graph, value.outer};
            continue;
        }
        if (value.producer == noId)
            return value.constant.has_value();
        const Node& node = graph.nodes[value.producer];
        if (!isAlias(model, node)) {
            const NodeRole role = model.format.roleOf(node);
            return role == NodeRole::Literal || (role == NodeRole::Variable && value.constant);
        }
        ref.value = node.input(0);
        ++aliases;
    }
    return false;
}

void foldConstants(Outline& outline) {
    const Graph& graph = outline.graph();
    std::vector<bool> isRead(graph.values.size());
    for (const Node& node : graph.nodes)
        forEachRead(node, [&](ValueId id) { isRead[id] = true; });
    for (const ValueId id : graph.outputs) {
        if (id != noId && graph.values[id].producer != noId)
            isRead[id] = false; // Its edge has to start somewhere.
    }
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        const NodeId producer = graph.values[id].producer;
        if (!isRead[id] || (producer != noId && graph.nodes[producer].outputs.size() != 1))
            continue;
        outline.isRow[id] = isStored(*outline.model, {outline.graphId, id});
        if (outline.isRow[id] && producer != noId)
            outline.hasBox[producer] = false;
    }
}

void findFirstReaders(Outline& outline) {
    const Graph& graph = outline.graph();
    for (NodeId reader = 0; reader < std::ssize(graph.nodes); ++reader) {
        if (!outline.hasBox[reader])
            continue;
        forEachRead(graph.nodes[reader], [&](ValueId id) {
            while (id != noId && outline.firstReader[id] == noId) {
                outline.firstReader[id] = reader;
                const NodeId producer = graph.values[id].producer;
                const bool goesOn =
                    producer != noId && !outline.hasBox[producer] && isAlias(*outline.model, graph.nodes[producer]);
                id = goesOn ? graph.nodes[producer].input(0) : noId;
            }
        });
    }
}

/// The innermost group around both. In preorder, the later of two groups is never around the earlier.
GroupId commonGroup(const Groups& groups, GroupId one, GroupId other) {
    while (one != other) {
        GroupId& later = one > other ? one : other;
        later = groups.groups[later].parent;
    }
    return one;
}

/// The first input and the first output are where the model starts and ends, and stay outside every group.
void placePorts(Outline& outline) {
    const Graph& graph = outline.graph();
    const std::vector<GroupId>& groupOf = outline.groups.groupOf;
    outline.groupOfInput = outline.groupOfOutput = std::vector(graph.values.size(), noId);
    std::vector<bool> isLaterInput(graph.values.size());
    bool isFirst = true;
    for (const ValueId id : graph.inputs) {
        if (id == noId || graph.values[id].producer != noId || graph.values[id].constant)
            continue;
        isLaterInput[id] = !std::exchange(isFirst, false) && outline.firstReader[id] != noId;
        outline.groupOfInput[id] = isLaterInput[id] ? groupOf[outline.firstReader[id]] : noId;
    }
    for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
        forEachRead(graph.nodes[node], [&](ValueId id) {
            if (isLaterInput[id])
                outline.groupOfInput[id] = commonGroup(outline.groups, outline.groupOfInput[id], groupOf[node]);
        });
    }
    for (const ValueId id : graph.outputs) {
        if (id != noId && id != graph.outputs.front() && graph.values[id].producer != noId)
            outline.groupOfOutput[id] = groupOf[graph.values[id].producer];
    }
}

} // namespace

NodeId Outline::nodeShowing(Item item) const {
    if (item.kind == Item::Kind::Node)
        return hasBox[item.id] ? item.id : firstReader[graph().nodes[item.id].output(0)];
    if (item.kind != Item::Kind::Value)
        return noId;
    return isRow[item.id] ? firstReader[item.id] : graph().values[item.id].producer;
}

GroupId Outline::groupAround(Item item) const {
    if (item.kind == Item::Kind::Group)
        return groups.groups[item.id].parent;
    if (const NodeId node = nodeShowing(item); node != noId)
        return groups.groupOf[node];
    if (!item.isValid() || item.kind == Item::Kind::Node)
        return noId;
    return (item.kind == Item::Kind::Output ? groupOfOutput : groupOfInput)[item.id];
}

GroupId Outline::endOf(GroupId group) const {
    GroupId end = group + 1;
    while (end < std::ssize(groups.groups) && groups.groups[end].parent >= group)
        ++end;
    return end;
}

std::vector<NodeId> Outline::nodesIn(GroupId group) const {
    const GroupId end = endOf(group);
    std::vector<NodeId> nodes;
    for (NodeId node = 0; node < std::ssize(groups.groupOf); ++node) {
        if (groups.groupOf[node] >= group && groups.groupOf[node] < end)
            nodes.push_back(node);
    }
    return nodes;
}

std::string Outline::pathOf(GroupId group) const {
    std::string path = groups.groups[group].name;
    for (GroupId outer = groups.groups[group].parent; outer != noId; outer = groups.groups[outer].parent)
        path.insert(0, groups.groups[outer].name + '/');
    return path;
}

std::shared_ptr<const Outline> makeOutline(std::shared_ptr<const Model> model, GraphId graph, const Progress& progress,
                                           std::vector<ChosenGroup> chosen) {
    auto outline =
        std::make_shared<Outline>(Outline{.model = std::move(model), .graphId = graph, .chosen = std::move(chosen)});
    outline->hasBox.assign(outline->graph().nodes.size(), true);
    outline->isRow.assign(outline->graph().values.size(), false);
    outline->firstReader.assign(outline->graph().values.size(), noId);
    foldConstants(*outline);
    findFirstReaders(*outline);
    outline->groups = findGroups(outline->graph(), outline->hasBox, progress, outline->chosen);
    placePorts(*outline);
    outline->farReads = FarReads(outline->graph(), outline->isRow);
    return outline;
}

std::vector<Body> bodiesOf(const Node& node) {
    std::vector<Body> bodies;
    if (node.function != noId)
        bodies.push_back({.graph = node.function});
    for (const Attribute& attribute : node.attributes) {
        if (const auto* one = std::get_if<Subgraph>(&attribute.value)) {
            bodies.push_back({attribute.name, one->graph});
        } else if (const auto* several = std::get_if<std::vector<Subgraph>>(&attribute.value)) {
            for (size_t index = 0; index < several->size(); ++index)
                bodies.push_back({attribute.name + '[' + std::to_string(index) + ']', (*several)[index].graph});
        }
    }
    std::erase_if(bodies, [](const Body& body) { return body.graph == noId; });
    return bodies;
}

} // namespace opscope
