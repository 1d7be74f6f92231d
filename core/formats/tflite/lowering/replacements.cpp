// What the rewrite rules do for the lowering: they put spelt-out activations together, see through sequences of a
// constant length, and take apart the operators that it has no form for. Their patches are lowered as they are, so the
// model is not analysed again for each.
#include "edit/rule.h"
#include "edit/start.h"
#include "formats/tflite/lowering/graph_lowering.h"
#include "formats/tflite/lowering/passes.h"
#include "ir/traversal.h"
#include "ops/schema/catalogue.h"

#include <QScopeGuard>

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

/// It has Gelu and HardSwish.
constexpr int32_t opsetOfJoins = 21;
constexpr size_t deepestReplacement = 6;
constexpr std::string_view functionBodyRule = "function-body";

const rewrite::RewriteRule& ruleNamed(std::string_view id) {
    return *std::ranges::find(rewrite::allRules(), id, &rewrite::RewriteRule::id);
}

/// The rule that is worth asking about the node, if any. Asking costs an analysis of the model.
const char* joiningRuleFor(const Graph& graph, const Node& node, const std::vector<int>& reads, Delegate delegate) {
    if (node.input(0) == noId || isFolded(graph, node))
        return nullptr;
    if (node.is("SequenceAt") || node.is("ConcatFromSequence") || node.is("SequenceLength"))
        return "unroll-sequences";
    const NodeId producer = graph.values[node.inputs[0]].producer;
    const auto follows = [&](std::string_view op) { return producer != noId && graph.nodes[producer].is(op); };
    if (node.is("Erf") || (node.is("Tanh") && (follows("Mul") || follows("Add"))))
        return delegate == Delegate::Micro ? nullptr : "join-gelu";
    const bool followsShift = follows("Add") && std::ranges::any_of(graph.nodes[producer].inputs, [&](ValueId input) {
                                  return graph.values[input].constant.has_value();
                              });
    return (node.is("HardSigmoid") && reads[node.inputs[0]] > 1) || (node.is("Clip") && followsShift)
               ? "join-hard-swish"
               : nullptr;
}

/// A model of the one node. `own` gets, for each of its values, that of the graph.
Model modelAround(const Graph& graph, const Node& node, const GraphLowering& lowering, std::vector<ValueId>& own) {
    Model model{.opsets = {{"", node.opset}}};
    Node copy = node;
    copy.origin.clear();
    for (std::vector<ValueId>* ids : {&copy.inputs, &copy.outputs}) {
        for (ValueId& id : *ids) {
            if (id == noId)
                continue;
            const Value& value = graph.values[id];
            const bool isRead = lowering.isRead(id);
            own.push_back(id);
            id = model.main().addValue({.name = "v" + std::to_string(own.size()), .type = value.type});
            if (ids == &copy.outputs && isRead)
                model.main().outputs.push_back(id);
            else if (ids == &copy.inputs && value.constant)
                model.main().values[id].constant = value.constant;
            else if (ids == &copy.inputs)
                model.main().inputs.push_back(id);
        }
    }
    model.main().addNode(std::move(copy));
    return model;
}

/// Arithmetic on shapes is most of some exports, and need not be analysed again. `own` gets the working graph's id of
/// each node of the main graph. Values keep theirs.
Model withoutFoldedNodes(const Document& document, std::vector<NodeId>& own) {
    Model model = rewrite::workingAsSource(document);
    Graph& graph = model.main();
    const Graph& working = document.working.main();
    std::vector<Node> nodes = takeNodes(graph);
    for (NodeId id = 0; id < std::ssize(nodes); ++id) {
        // A subgraph names its node by id.
        if (model.graphs.size() > 1 || !isFolded(working, working.nodes[id])) {
            own.push_back(id);
            graph.addNode(std::move(nodes[id]));
            continue;
        }
        for (const ValueId output : nodes[id].outputs) {
            if (output != noId)
                graph.values[output].constant = working.values[output].constant;
        }
    }
    return model;
}

bool takesApart(const rewrite::RewriteRule& rule, const Node& node) {
    return rule.id == functionBodyRule || (rule.needsTarget && rule.parts.empty() && rule.names(node));
}

} // namespace

void findJoins(Conversion& conversion) {
    const Model& working = conversion.document.working;
    std::vector<std::pair<NodeRef, const char*>> candidates;
    for (GraphId id = mainGraph; id < std::ssize(working.graphs); ++id) {
        const Graph& graph = working.graphs[id];
        std::vector<int> reads(graph.values.size());
        for (const Node& node : graph.nodes)
            forEachRead(node, [&](ValueId read) { ++reads[read]; });
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            if (const char* rule = joiningRuleFor(graph, graph.nodes[node], reads, conversion.program.delegate))
                candidates.push_back({{id, node}, rule});
        }
    }
    if (candidates.empty())
        return;
    try {
        std::vector<NodeId> own;
        const rewrite::Draft draft(withoutFoldedNodes(conversion.document, own), conversion.progress);
        for (auto [at, id] : candidates) {
            const rewrite::RewriteRule& rule = ruleNamed(id);
            if (at.graph == mainGraph)
                at.node = static_cast<NodeId>(std::ranges::lower_bound(own, at.node) - own.begin());
            std::optional<rewrite::Patch> patch =
                rewrite::proposePatch(draft, rule, rule.forms.front(), at, nullptr, opsetOfJoins);
            if (!patch)
                continue;
            if (at.graph == mainGraph) {
                patch->at.node = own[patch->at.node];
                for (NodeId& covered : patch->covered)
                    covered = own[covered];
            }
            const NodeRef place = patch->at;
            conversion.joins.emplace(place, *std::move(patch));
        }
    } catch (const Error&) {
        conversion.joins.clear(); // The parts convert one by one, or say what is wrong.
    }
}

void GraphLowering::lowerPatch(const rewrite::Patch& patch, const Node& replaced,
                               const std::function<ValueId(ValueId)>& own) {
    Graph body{.nodes = patch.nodes, .values = patch.values};
    std::vector<ValueId> read;
    for (ValueId id = 0; id < std::ssize(body.values); ++id) {
        Value& value = body.values[id];
        if (!value.source.isValid())
            continue;
        const ValueId outer = own(value.source.value);
        value.type = m_graph.values[outer].type;
        if (std::ranges::count(replaced.outputs, outer) > 0 && m_isRead[outer])
            body.outputs.push_back(id);
        else if (value.producer == noId)
            read.push_back(id);
    }
    GraphLowering inner(m_conversion, m_builder, body);
    for (const ValueId id : read) {
        const ValueId outer = own(body.values[id].source.value);
        // A constant may be a setting that no tensor could hold, and is only needed if it has steps.
        const std::optional<Tensor>& constant = m_graph.values[outer].constant;
        if (inner.isRead(id) && (!constant || constant->type() == ElementType::Float32))
            inner.bind(id, viewOf(outer));
    }
    inner.lowerNodes();
    for (const ValueId id : body.outputs)
        bind(own(body.values[id].source.value), inner.viewOf(id));
    // The parts that it covers have been lowered, and are dropped.
    auto& limits = m_conversion.program.limits;
    while (!limits.empty() && std::ranges::count(patch.covered, limits.back().first.node) > 0)
        limits.pop_back();
}

bool GraphLowering::lowerByRules(const Node& node, Verdict& why) {
    std::vector<std::string>& replacing = m_conversion.replacing;
    if (!node.domain.empty() || !node.subgraphs().empty() || replacing.size() >= deepestReplacement ||
        std::ranges::count(replacing, node.op) > 0)
        return false;
    replacing.push_back(node.op);
    const auto done = qScopeGuard([&] { replacing.pop_back(); });
    auto& limits = m_conversion.program.limits;
    const size_t limitsBefore = limits.size();

    std::vector<ValueId> own;
    const rewrite::Draft draft(modelAround(m_graph, node, *this, own));
    const int32_t opset = std::max(node.opset, GraphBuilder::commonSpelling);
    for (const rewrite::RewriteRule& rule : rewrite::allRules()) {
        for (const rewrite::Replacement& form :
             takesApart(rule, node) ? std::span(rule.forms) : std::span<const rewrite::Replacement>()) {
            const std::optional<rewrite::Patch> patch =
                rewrite::proposePatch(draft, rule, form, {mainGraph, 0}, nullptr, opset);
            try {
                if (patch) {
                    lowerPatch(*patch, node, [&](ValueId id) { return own[id]; });
                    return true;
                }
            } catch (const Refusal& refusal) {
                limits.resize(limitsBefore);
                if (why.cause().code == "operator-not-supported")
                    why = refusal.verdict;
            }
        }
    }
    return false;
}

} // namespace opscope::tflite::lowering
