// Takes out what need not run: constant arithmetic, nodes that change nothing, and what nothing reads.
#include "edit/rule.h"
#include "edit/weight_growth.h"
#include "ir/traversal.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace opscope::rewrite {
namespace {

/// Ends an edit that takes out the marked nodes.
void dropMarked(const Draft& draft, const NodeTable<char>& isMarked, Rewrite& rewrite) {
    Model& model = rewrite.model;
    rewrite.keeps = Rewrite::Keeps::Facts;
    for (const GraphId id : graphsInUse(draft.model())) {
        std::vector<Node> old = std::exchange(model.graphs[id].nodes, {});
        for (NodeId node = 0; node < std::ssize(old); ++node) {
            if (!isMarked[{id, node}])
                model.graphs[id].nodes.push_back(std::move(old[node]));
        }
    }
    finishEdit(model, draft.readCounts());
}

class Folder {
public:
    explicit Folder(const Draft& draft) : m_draft(draft) {}

    /// Nodes must come in order.
    bool takes(NodeRef at) {
        const Node& node = m_draft.model().node(at);
        // Quantized weights stay quantized.
        if (node.is("Constant") || node.op == "DequantizeLinear" || node.outputs.empty())
            return false;
        int64_t bytes = 0;
        bool isSmall = true;
        for (const ValueId output : node.outputs) {
            const Tensor* result = output == noId ? nullptr : m_draft.constantOf({at.graph, output});
            if (!result || (node.outputs.size() > 1 && m_draft.isOutput({at.graph, output})))
                return false;
            bytes += result->byteSize();
            isSmall = isSmall && result->isSmall();
        }
        const std::optional<int64_t> stored = storedBytes(at);
        if (!node.is("Shape") && !node.is("Size") && (!stored || (!isSmall && bytes > *stored)))
            return false;
        for (const ValueId output : node.outputs)
            m_folded.insert({at.graph, output});
        return true;
    }

private:
    /// What the node's constant inputs take in the file. Nothing if one of them is left to be computed.
    std::optional<int64_t> storedBytes(NodeRef at) const {
        std::optional<int64_t> bytes = 0;
        forEachRead(m_draft.model().node(at), [&](ValueId input) {
            const ValueRef ref{at.graph, input};
            const Tensor* constant = m_draft.constantOf(ref);
            if (constant && !m_draft.isStored(ref) && !m_folded.contains(m_draft.definitionOf(ref)))
                bytes.reset();
            else if (constant && bytes)
                *bytes += constant->byteSize();
        });
        return bytes;
    }

    const Draft& m_draft;
    std::set<ValueRef> m_folded;
};

NodeTable<char> nodesToFold(const Draft& draft) {
    NodeTable<char> folds(draft.model(), true);
    const auto narrow = [&] {
        Folder folder(draft);
        for (const NodeRef at : draft.nodes())
            folds[at] = folds[at] && folder.takes(at);
    };
    narrow();
    const std::vector<NodeRef> staying = foldsThatCopyWeights(draft, folds);
    for (const NodeRef at : staying)
        folds[at] = false;
    if (!staying.empty())
        narrow();
    return folds;
}

std::optional<Rewrite> foldConstants(const Draft& draft) {
    std::optional<Rewrite> result;
    NodeTable<char> isDropped(draft.model());
    const NodeTable<char> folds = nodesToFold(draft);
    for (const NodeRef at : draft.nodes()) {
        if (!folds[at])
            continue;
        if (!result)
            result.emplace(draft.model());
        Graph& graph = result->model.graphs[at.graph];
        Node& node = graph.nodes[at.node];
        const Tensor& first = *draft.constantOf({at.graph, node.outputs[0]});
        result->changes.push_back(draft.changeAt(at, fill(Text::tr("constant %1"), tensorTypeText(first))));
        if (draft.isOutput({at.graph, node.outputs[0]})) { // Many runtimes want a node for each output.
            node = {.name = node.name,
                    .op = "Constant",
                    .opset = draft.opset(),
                    .outputs = node.outputs,
                    .attributes = {{"value", first}}};
            continue;
        }
        for (const ValueId output : node.outputs)
            graph.values[output].constant = *draft.constantOf({at.graph, output});
        isDropped[at] = true;
    }
    if (result)
        dropMarked(draft, isDropped, *result);
    return result;
}

class NoOpFinder {
public:
    NoOpFinder(const Draft& draft, NodeRef at) : m_draft(draft), m_graph(at.graph), m_node(draft.model().node(at)) {}

    bool givesItsFirstInput() const {
        const Node& node = m_node;
        if (node.input(0) == noId || node.output(0) == noId)
            return false;
        if (isOneOf({"Identity", "Concat", "Sum", "Mean", "Max", "Min"}))
            return node.inputs.size() == 1;
        if (isOneOf({"Cast", "CastLike"}))
            return input().element != ElementType::Undefined && input().element == output().element;
        if (node.is("Dropout"))
            return (node.output(1) == noId || m_draft.readCount({m_graph, node.output(1)}) == 0) &&
                   (node.input(2) == noId || isAll(2, 0)) && node.intOr("is_test", node.opset >= 7) != 0;
        if (node.is("Transpose"))
            return node.attribute("perm") && std::ranges::is_sorted(node.intsOr("perm"));
        if (node.is("Pad"))
            return isAll(1, 0) ||
                   (node.attribute("pads") && std::ranges::all_of(node.intsOr("pads"), std::logical_not()));
        if (isOneOf({"Reshape", "Flatten"}))
            return keepsShape(1); // The count of elements settles one size.
        if (isOneOf({"Expand", "Tile", "Slice"}))
            return keepsShape(0) && (node.input(4) == noId || isAll(4, 1));
        if (isOneOf({"Add", "Sub", "Mul", "Div"}))
            return isAll(1, isOneOf({"Add", "Sub"}) ? 0 : 1) && staysUnbroadcast();
        return false;
    }

private:
    const ValueType& input() const { return m_draft.typeOf({m_graph, m_node.input(0)}); }
    const ValueType& output() const { return m_draft.typeOf({m_graph, m_node.output(0)}); }

    bool isOneOf(std::initializer_list<std::string_view> operators) const {
        return std::ranges::any_of(operators, [this](std::string_view op) { return m_node.is(op); });
    }

    bool isAll(size_t index, double number) const {
        const Tensor* constant =
            m_node.input(index) == noId ? nullptr : m_draft.constantOf({m_graph, m_node.input(index)});
        return constant && constant->isSmall() && constant->type() != ElementType::Complex64 &&
               std::ranges::all_of(constant->doubles(), [number](double each) { return each == number; });
    }

    bool keepsShape(int64_t maxUnknown) const {
        return input().shape && output().shape &&
               std::ranges::equal(*input().shape, *output().shape, {}, &Dim::size, &Dim::size) &&
               std::ranges::count(*input().shape, false, &Dim::isKnown) <= maxUnknown;
    }

    bool staysUnbroadcast() const {
        const Tensor& other = *m_draft.constantOf({m_graph, m_node.input(1)});
        return other.dims().empty() || keepsShape(0);
    }

    const Draft& m_draft;
    GraphId m_graph;
    const Node& m_node;
};

/// Makes every node, and every subgraph, use `standIns[v]` where it used `v`.
void substitute(Rewrite& rewrite, GraphId id, const std::vector<ValueId>& standIns) {
    Model& model = rewrite.model;
    const auto replace = [&](ValueId& value) {
        while (value != noId && standIns[value] != value)
            value = standIns[value];
    };
    for (ValueId value = 0; value < std::ssize(standIns); ++value) {
        ValueId standIn = value;
        replace(standIn);
        if (standIn == value)
            continue;
        rewrite.moved.push_back({{id, value}, {id, standIn}});
        if (const NodeId producer = model.graphs[id].values[value].producer; producer != noId)
            model.graphs[id].nodes[producer].origin = {{id, producer}};
    }
    for (Node& node : model.graphs[id].nodes) {
        std::ranges::for_each(node.inputs, replace);
        std::ranges::for_each(node.outputs, replace);
        for (const GraphId subgraph : node.subgraphs()) {
            for (Value& value : model.graphs[subgraph].values)
                replace(value.outer);
        }
    }
}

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

std::optional<Rewrite> dropNoOps(const Draft& draft) {
    const Model& model = draft.model();
    auto reserved = reservedNames(model);
    std::vector<Change> changes;
    NodeTable<char> isDropped(model);
    std::map<GraphId, std::vector<ValueId>> standInsByGraph;
    for (const NodeRef at : draft.nodes()) {
        if (!draft.isSound(at) || !NoOpFinder(draft, at).givesItsFirstInput())
            continue;
        const Graph& graph = model.graphs[at.graph];
        std::vector<ValueId>& standIns = standInsByGraph[at.graph];
        if (standIns.empty()) {
            standIns.resize(graph.values.size());
            std::iota(standIns.begin(), standIns.end(), 0);
        }
        const ValueId input = standIns[standIns[model.node(at).input(0)]];
        const ValueId output = model.node(at).output(0);
        if (reserved[at.graph].contains(graph.values[draft.isOutput({at.graph, output}) ? output : input].name))
            continue;
        if (!draft.isOutput({at.graph, output}))
            standIns[output] = input;
        else if (graph.values[input].producer != noId && !draft.isOutput({at.graph, input}))
            standIns[input] = output; // An output keeps its name, so the node before gives it.
        else
            continue;
        isDropped[at] = true;
        changes.push_back(draft.changeAt(at));
    }
    if (changes.empty())
        return std::nullopt;
    Rewrite result{model, std::move(changes)};
    for (const auto& [id, standIns] : standInsByGraph)
        substitute(result, id, standIns);
    dropMarked(draft, isDropped, result);
    return result;
}

/// Whatever is needless leads to a node or a weight that nothing reads.
bool hasUnread(const Draft& draft) {
    for (const GraphId id : graphsInUse(draft.model())) {
        const Graph& graph = draft.model().graphs[id];
        const auto isUnread = [&](ValueId value) { return value == noId || draft.readCount({id, value}) == 0; };
        for (ValueId value = 0; value < std::ssize(graph.values); ++value) {
            if (graph.values[value].constant && isUnread(value))
                return true;
        }
        if (std::ranges::any_of(graph.nodes,
                                [&](const Node& node) { return std::ranges::all_of(node.outputs, isUnread); }))
            return true;
    }
    return false;
}

std::optional<Rewrite> dropUnused(const Draft& draft) {
    if (!hasUnread(draft))
        return std::nullopt;
    Rewrite result{.model = draft.model(), .keeps = Rewrite::Keeps::Facts};
    finishEdit(result.model, {});
    for (const GraphId id : graphsInUse(result.model)) {
        const Graph& before = draft.model().graphs[id];
        const Graph& after = result.model.graphs[id];
        std::set<NodeId> dropped;
        for (size_t value = 0; value < before.values.size(); ++value) {
            const Value& old = before.values[value];
            if (old.constant && !after.values[value].constant)
                result.changes.push_back(
                    {.where = toText(old.name), .before = fill(Text::tr("weight %1"), tensorTypeText(*old.constant))});
            if (old.producer != noId && after.values[value].producer == noId && dropped.insert(old.producer).second)
                result.changes.push_back(draft.changeAt({id, old.producer}));
        }
    }
    return result.changes.empty() ? std::nullopt : std::optional(std::move(result));
}

} // namespace

Rules cleanupRules() {
    return {{.id = "drop-unused",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Drop the nodes and weights that no output needs"),
             .use = RewriteRule::Use::Always,
             .editModel = dropUnused},
            {.id = "fold-constants",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Compute constants and shape arithmetic beforehand"),
             .use = RewriteRule::Use::Always,
             .editModel = foldConstants},
            {.id = "drop-no-ops",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "Drop the nodes that give their input unchanged"),
             .use = RewriteRule::Use::Always,
             .editModel = dropNoOps}};
}

} // namespace opscope::rewrite
