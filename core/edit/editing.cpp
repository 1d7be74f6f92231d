#include "edit/editing.h"

#include "base/text.h"
#include "ir/traversal.h"

#include <QStringList>

namespace opscope::rewrite {
namespace {

/// Makes `nodes` the graph's, in their order.
void setNodes(Model& model, GraphId id, std::vector<Node> nodes) {
    Graph& graph = model.graphs[id];
    graph.nodes.clear();
    for (Value& value : graph.values)
        value.producer = noId;
    for (Node& node : nodes) {
        for (const GraphId subgraph : node.subgraphs())
            model.graphs[subgraph].parent = {id, static_cast<NodeId>(graph.nodes.size())};
        graph.addNode(std::move(node));
    }
}

void noteCaptures(const Model& model, Node& node) {
    node.captures.clear();
    for (const GraphId subgraph : node.subgraphs()) {
        for (const Value& value : model.graphs[subgraph].values) {
            if (value.outer != noId)
                node.captures.push_back(value.outer);
        }
    }
    std::ranges::sort(node.captures);
    node.captures.erase(std::ranges::unique(node.captures).begin(), node.captures.end());
}

/// Its subgraphs must have been finished.
void finishGraph(Model& model, GraphId id, std::span<const int> before) {
    Graph& graph = model.graphs[id];
    const auto wasRead = [&](ValueId value) { return value != noId && (value >= std::ssize(before) || before[value]); };
    std::vector<bool> isRead(graph.values.size());
    for (const ValueId output : graph.outputs)
        isRead[output] = true;

    std::vector<Node> kept;
    kept.reserve(graph.nodes.size());
    for (size_t place = graph.nodes.size(); place-- > 0;) {
        Node& node = graph.nodes[place];
        const bool isNeeded =
            std::ranges::any_of(node.outputs, [&](ValueId output) { return output != noId && isRead[output]; });
        if (!isNeeded && std::ranges::any_of(node.outputs, wasRead))
            continue;
        noteCaptures(model, node);
        forEachRead(node, [&](ValueId value) { isRead[value] = true; });
        kept.push_back(std::move(node));
    }
    std::ranges::reverse(kept);
    setNodes(model, id, std::move(kept));

    for (const ValueId input : graph.inputs)
        isRead[input] = true;
    for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
        if (!isRead[value])
            graph.values[value].outer = noId;
        if (!isRead[value] && wasRead(value))
            graph.values[value].constant.reset();
    }
}

} // namespace

NamePool namesInUse(const Model& model) {
    NamePool names;
    names.reserve(2 * (model.main().values.size() + model.main().nodes.size()));
    for (const GraphId id : graphsInUse(model)) {
        for (const Value& value : model.graphs[id].values)
            names.take(value.name);
        for (const Node& node : model.graphs[id].nodes)
            names.take(node.name);
    }
    return names;
}

std::vector<GraphId> graphsInUse(const Model& model) {
    std::vector<GraphId> graphs = {mainGraph};
    for (size_t next = 0; next < graphs.size(); ++next) {
        for (const Node& node : model.graphs[graphs[next]].nodes)
            std::ranges::copy(node.subgraphs(), std::back_inserter(graphs));
    }
    return graphs;
}

std::vector<NodeRef> nodesInUse(const Model& model) {
    std::vector<NodeRef> nodes;
    for (const GraphId id : graphsInUse(model)) {
        for (NodeId node = 0; node < std::ssize(model.graphs[id].nodes); ++node)
            nodes.push_back({id, node});
    }
    return nodes;
}

int32_t opsetOf(const Model& model) {
    const auto found = model.opsets.find("");
    return found == model.opsets.end() ? 0 : static_cast<int32_t>(std::min<int64_t>(found->second, INT32_MAX));
}

ReadCounts countReads(const Model& model) {
    ReadCounts counts;
    for (const Graph& graph : model.graphs) {
        std::vector<int>& own = counts.emplace_back(graph.values.size());
        for (const Node& node : graph.nodes)
            forEachRead(node, [&](ValueId value) { ++own[value]; });
        for (const ValueId output : graph.outputs)
            ++own[output];
    }
    return counts;
}

void finishEdit(Model& model, const ReadCounts& before) {
    std::vector<GraphId> graphs = graphsInUse(model);
    std::ranges::reverse(graphs);
    for (const GraphId id : graphs)
        finishGraph(model, id, id < std::ssize(before) ? std::span(before[id]) : std::span<const int>());
}

bool sortGraphs(Model& model) {
    bool hasMoved = false;
    for (const GraphId id : graphsInUse(model)) {
        const NodeOrder order = sortNodes(model.graphs[id]);
        if (order.onCycle != noId || std::ranges::is_sorted(order.nodes))
            continue;
        std::vector<Node> nodes;
        nodes.reserve(order.nodes.size());
        for (const NodeId node : order.nodes)
            nodes.push_back(std::move(model.graphs[id].nodes[node]));
        setNodes(model, id, std::move(nodes));
        hasMoved = true;
    }
    return hasMoved;
}

bool contradicts(const ValueType& first, const ValueType& second) {
    const auto agree = [](const Dim& a, const Dim& b) { return !a.isKnown() || !b.isKnown() || a.size == b.size; };
    const bool areTyped = first.element != ElementType::Undefined && second.element != ElementType::Undefined;
    return (areTyped && first.element != second.element) ||
           (first.shape && second.shape && !std::ranges::equal(*first.shape, *second.shape, agree));
}

Change changeAt(const Model& model, NodeRef at, Change change) {
    change.where = toText(displayName(model.graphs[at.graph], model.node(at)));
    change.before = nodeText(model.node(at));
    return change;
}

QString nodeText(const Node& node) {
    constexpr int64_t maxItems = 8;
    QStringList settings;
    for (const Attribute& attribute : node.attributes) {
        const bool isList = std::holds_alternative<std::vector<int64_t>>(attribute.value) ||
                            std::holds_alternative<std::vector<float>>(attribute.value);
        const QString text = toText(attributeText(attribute.value, maxItems));
        if (!std::holds_alternative<Subgraph>(attribute.value))
            settings << fill(isList && !text.startsWith('[') ? "%1=[%2]" : "%1=%2", attribute.name, text);
    }
    return settings.isEmpty() ? toText(node.op) : fill("%1(%2)", node.op, settings.join(", "));
}

QString constantText(const Tensor& tensor) {
    return fill(Text::tr("constant %1"), ValueType::tensor(tensor.type(), tensor.dims()).text());
}

} // namespace opscope::rewrite
