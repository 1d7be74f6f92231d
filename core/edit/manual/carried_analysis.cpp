#include "edit/manual/carried_analysis.h"

#include "ops/costs.h"
#include "ops/inferrer.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// Whether its type is all that inference knows of it. The elements of a small value may be known too.
bool isPlainResult(const Value& value) {
    const std::optional<Dims> dims = value.type.dims();
    return !value.constant && isFloating(value.type.element) && value.type.shape && !value.type.isDeclared &&
           std::ranges::none_of(*value.type.shape, &Dim::isUnknown) &&
           (!dims || elementCount(*dims) > smallTensorElements);
}

bool areAlike(const Value& first, const Value& second) {
    return isPlainResult(first) && isPlainResult(second) && first.type.element == second.type.element &&
           first.type.shape == second.type.shape;
}

/// noId unless it has one result, which the outputs need and which brings no new symbol.
NodeId workingNodeOf(const Document& document, NodeId source) {
    const Node& node = document.source->main().nodes[source];
    if (node.outputs.size() != 1 || node.output(0) == noId)
        return noId;
    const ValueRef result = document.workingValues[mainGraph][node.output(0)];
    return result.isValid() && std::ranges::count(document.symbols, result, &OpenSymbol::value) == 0
               ? document.working.value(result).producer
               : noId;
}

/// Whether a note, or a symbol that was made up, may have its words from a name that has changed.
bool restsOnOldName(const Document& before, const Graph& edited) {
    const std::vector<Value>& values = before.source->main().values;
    for (size_t id = 0; id < values.size(); ++id) {
        if (values[id].name == edited.values[id].name || edited.values[id].name.empty())
            continue;
        const ValueRef working = before.workingValues[mainGraph][id];
        const auto isMadeUp = [&](const OpenSymbol& symbol) {
            const std::optional<Shape>& declared = values[id].type.shape;
            return symbol.value == working && (!declared || symbol.axis >= std::ssize(*declared) ||
                                               (*declared)[symbol.axis].symbol != symbol.name);
        };
        if (std::ranges::any_of(before.symbols, isMadeUp) ||
            std::ranges::count(before.assumedBatch, values[id].name) > 0 ||
            before.notes.join(' ').contains('`' + toText(values[id].name) + '`'))
            return true;
    }
    return false;
}

bool retune(Graph& working, NodeId id, const Node& edited) {
    const ValueId result = working.nodes[id].output(0);
    const Value old = working.values[result];
    working.nodes[id].attributes = edited.attributes;
    working.values[result].type = {};
    const Findings found = Inferrer().infer(working, id);
    return found.fault.isEmpty() && found.warning.isEmpty() && areAlike(old, working.values[result]);
}

bool takeOut(Document& document, NodeId id, NodeId source) {
    Graph& working = document.working.main();
    const Node node = working.nodes[id];
    const ValueId gone = node.output(0);
    if (node.inputs.size() != 1 || !areAlike(working.values[node.input(0)], working.values[gone]) ||
        std::ranges::count(working.outputs, gone) > 0)
        return false;
    document.workingValues[mainGraph][working.values[gone].source.value] = {};
    working.values[gone] = {};
    working.nodes.erase(working.nodes.begin() + id);
    for (Node& each : working.nodes) {
        std::ranges::replace(each.inputs, gone, node.input(0));
        for (NodeRef& origin : each.origin)
            origin.node -= origin.node > source ? 1 : 0;
    }
    for (Value& value : working.values)
        value.producer -= value.producer > id ? 1 : 0;
    return true;
}

} // namespace

CarriedAnalysis::CarriedAnalysis(const Document& before) : m_before(before) {
    if (!before.source->format.needsTranslation && before.source->graphs.size() == 1 && !before.atBatchOne &&
        before.faults.empty() && before.warnings == before.fileWarnings)
        m_copy = std::async(std::launch::async, [&before] { return before; });
}

std::optional<Document> CarriedAnalysis::to(std::shared_ptr<const Model> edited, const LocalChange& change) && {
    const Document& before = m_before;
    const Graph& old = before.source->main();
    const Graph& graph = edited->main();
    const NodeId source = std::max(change.retuned, change.bypassed);
    if (!m_copy.valid() || graph.values.size() != old.values.size() ||
        graph.nodes.size() + (change.bypassed == noId ? 0 : 1) != old.nodes.size() ||
        (source != noId && workingNodeOf(before, source) == noId) || restsOnOldName(before, graph))
        return std::nullopt;
    Document document = m_copy.get();
    document.source = std::move(edited);
    document.warnings.clear();
    Graph& working = document.working.main();
    if ((change.retuned != noId && !retune(working, workingNodeOf(before, source), graph.nodes[source])) ||
        (change.bypassed != noId && !takeOut(document, workingNodeOf(before, source), source)))
        return std::nullopt;
    working.name = graph.name;
    for (Value& value : working.values) {
        if (value.source.isValid() && value.name == old.values[value.source.value].name)
            value.name = graph.values[value.source.value].name;
    }
    for (Node& node : working.nodes)
        node.name = graph.nodes[node.origin.front().node].name;
    if (source != noId)
        countCosts(document);
    return document;
}

} // namespace opscope::rewrite
