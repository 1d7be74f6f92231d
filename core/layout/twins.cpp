#include "layout/twins.h"

#include <QHashFunctions>

#include <unordered_map>

namespace opscope {
namespace {

/// A chain of aliases is this long at most, which also ends the walk round a cycle.
constexpr int maxWeightAliases = 8;

size_t hashOfShape(const Tensor& tensor) {
    return qHashRange(tensor.dims().begin(), tensor.dims().end(), static_cast<size_t>(tensor.type()));
}

size_t hashOfSetting(const AttributeValue& value) {
    if (const auto* number = std::get_if<int64_t>(&value))
        return qHash(*number);
    if (const auto* number = std::get_if<float>(&value))
        return qHash(*number);
    if (const auto* numbers = std::get_if<std::vector<int64_t>>(&value))
        return qHashRange(numbers->begin(), numbers->end());
    if (const auto* tensor = std::get_if<Tensor>(&value))
        return hashOfShape(*tensor);
    if (const auto* subgraph = std::get_if<Subgraph>(&value))
        return qHash(subgraph->graph);
    return std::hash<std::string>()(attributeText(value));
}

/// 0 for a value that is computed by a node with a box, or fed.
size_t hashOfWeight(const Graph& graph, ValueId id, const std::vector<int32_t>& placeOf) {
    for (int step = 0; step < maxWeightAliases && id != noId; ++step) {
        const Value& value = graph.values[id];
        if (value.producer != noId && placeOf[value.producer] != noId)
            break;
        if (value.constant)
            return hashOfShape(*value.constant);
        if (value.producer == noId)
            break;
        if (const auto* literal = graph.nodes[value.producer].find<Tensor>("value"))
            return hashOfShape(*literal);
        id = graph.nodes[value.producer].input(0);
    }
    return 0;
}

size_t hashOfNode(const Graph& graph, const Node& node, const std::vector<int32_t>& placeOf) {
    const std::hash<std::string> hashOf;
    size_t hash = qHashMulti(0, hashOf(node.op), hashOf(node.domain), node.function, node.outputs.size());
    for (const Attribute& attribute : node.attributes) {
        // TensorFlow keeps notes under such names, some of which name other nodes. A sum knows no order.
        if (!attribute.name.starts_with('_'))
            hash += qHashMulti(0, hashOf(attribute.name), hashOfSetting(attribute.value));
    }
    for (const ValueId input : node.inputs)
        hash = qHashMulti(hash, input == noId, hashOfWeight(graph, input, placeOf));
    return hash;
}

/// By group; 0 for a range. A name's number does not count, but the rest does: `q_proj` is no `k_proj`.
std::vector<size_t> hashesOfGroups(const Graph& graph, std::span<const NodeId> order, std::span<const int32_t> begins,
                                   const std::vector<Group>& groups) {
    std::vector<int32_t> placeOf(graph.nodes.size(), noId);
    for (int32_t place = 0; place < std::ssize(order); ++place)
        placeOf[order[place]] = place;
    std::vector<size_t> nodeHashes;
    nodeHashes.reserve(order.size());
    for (const NodeId node : order)
        nodeHashes.push_back(hashOfNode(graph, graph.nodes[node], placeOf));

    std::vector<size_t> hashes(groups.size());
    for (size_t group = 0; group < groups.size(); ++group) {
        if (groups[group].kind == Group::Kind::Range)
            continue;
        size_t hash = std::hash<std::string_view>()(stemOf(groups[group].name));
        const int32_t end = begins[group] + groups[group].nodeCount;
        for (int32_t place = begins[group]; place < end; ++place) {
            hash = qHashMulti(hash, nodeHashes[place]);
            for (const ValueId input : graph.nodes[order[place]].inputs) {
                const NodeId producer = input == noId ? noId : graph.values[input].producer;
                const int32_t from = producer == noId ? noId : placeOf[producer];
                hash = qHashMulti(hash, from >= begins[group] && from < end ? place - from : 0);
            }
        }
        hashes[group] = hash;
    }
    return hashes;
}

/// A range repeats its groups if they are all twins and it holds nothing else.
void countInRanges(const std::vector<size_t>& hashes, std::vector<Group>& groups) {
    for (size_t range = 0; range < groups.size(); ++range) {
        if (groups[range].kind != Group::Kind::Range)
            continue;
        size_t first = range;
        while (groups[first].kind == Group::Kind::Range)
            ++first;
        int32_t twins = 0;
        for (size_t inner = first; inner < groups.size() && groups[inner].parent >= static_cast<GroupId>(range);
             ++inner)
            twins += hashes[inner] == hashes[first] ? 1 : 0;
        if (twins * groups[first].nodeCount == groups[range].nodeCount)
            groups[range].repeats = twins;
    }
}

} // namespace

void findTwins(const Graph& graph, std::span<const NodeId> order, std::span<const int32_t> begins,
               std::vector<Group>& groups) {
    if (groups.size() < 2)
        return;
    const std::vector<size_t> hashes = hashesOfGroups(graph, order, begins, groups);
    std::unordered_map<size_t, int32_t> counts;
    std::vector<int32_t> places;
    places.reserve(groups.size());
    for (const size_t hash : hashes)
        places.push_back(counts[hash]++);
    std::vector<bool> isInTwin(groups.size());
    for (size_t id = 0; id < groups.size(); ++id) {
        Group& group = groups[id];
        isInTwin[id] = group.parent != noId && (isInTwin[group.parent] || groups[group.parent].repeats > 1);
        if (group.kind != Group::Kind::Range && !isInTwin[id]) {
            group.repeats = counts[hashes[id]];
            group.place = places[id];
        }
    }
    countInRanges(hashes, groups);
}

} // namespace opscope
