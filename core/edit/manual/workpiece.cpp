#include "edit/manual/workpiece.h"

#include "edit/start.h"
#include "ir/traversal.h"
#include "ops/ports.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

bool hasGivenSizes(const Document& document) {
    const ModelOptions& options = document.options;
    return !document.assumedBatch.empty() || !options.inputShapes.empty() || !options.inputValues.empty() ||
           !options.symbolSizes.empty();
}

/// `inferred` must hold for every input that the model declares.
ValueType renewed(const ValueType& old, const ValueType& inferred) {
    if (inferred.other || (old.other && inferred.element == ElementType::Undefined))
        return inferred.other ? inferred : old;
    ValueType type{inferred.element == ElementType::Undefined ? old.element : inferred.element,
                   inferred.shape ? inferred.shape : old.shape};
    const bool hasOldRank = old.shape && old.shape->size() == type.shape->size();
    for (size_t axis = 0; inferred.shape && axis < type.shape->size(); ++axis) {
        Dim& dim = (*type.shape)[axis];
        if (!dim.isKnown() && hasOldRank && !(*old.shape)[axis].symbol.empty())
            dim = (*old.shape)[axis];
        else if (!dim.expression.isUnknown())
            dim = {};
    }
    return type;
}

} // namespace

std::vector<bool> valuesInUse(const Graph& graph) {
    std::vector<bool> isInUse(graph.values.size());
    for (size_t id = 0; id < isInUse.size(); ++id) {
        const Value& value = graph.values[id];
        isInUse[id] = value.producer != noId || value.constant || value.outer != noId;
    }
    for (const std::vector<ValueId>* ports : {&graph.inputs, &graph.outputs}) {
        for (const ValueId port : *ports) {
            if (port != noId)
                isInUse[port] = true;
        }
    }
    for (const Node& node : graph.nodes)
        forEachRead(node, [&](ValueId value) { isInUse[value] = true; });
    return isInUse;
}

std::shared_ptr<const Document> editableForm(const Document& document, const Progress& progress) {
    if (std::ranges::any_of(document.settled, &Verdict::blocks, &SettledNode::verdict))
        throw Error(Text::tr("Some nodes have no translation to ONNX, so the model cannot be edited. Cut them off."));
    if (document.assumedBatch.empty())
        return {std::shared_ptr<void>(), &document};
    ModelOptions options = document.options;
    options.keepSymbolicBatch = true;
    return std::make_shared<const Document>(withOptions(document, options, progress));
}

Workpiece::Workpiece(const Document& document, Options options, const Progress& progress)
    : m_given(document), m_progress(progress) {
    if (options == Options::Keep && !document.source->format.needsTranslation) {
        m_rewrite.model = *document.source;
        m_rewrite.model.format = {};
        m_options = document.options;
    } else {
        m_start = editableForm(document, progress);
        m_isAsGiven = startsUnchanged(*m_start);
        m_rewrite = m_isAsGiven ? Rewrite{*m_start->source} : startRewrite(*m_start);
        m_options.keepSymbolicBatch = document.options.keepSymbolicBatch;
    }
}

ValueRef Workpiece::find(ValueRef source) const {
    if (!m_given.source->format.needsTranslation)
        return source;
    const ValueRef translated = m_start->workingValues[source.graph][source.value];
    if (!translated.isValid())
        throw Error(Text::tr("The model's translation to ONNX has no value for `%1`."),
                    m_given.source->value(source).name);
    return translated;
}

NodeRef Workpiece::find(NodeRef source) const {
    const Model& given = *m_given.source;
    if (given.format.needsTranslation)
        throw Error(Text::tr("Only the nodes of an ONNX model can be edited. Save this model as one first."));
    if (!m_start)
        return source;
    const Node& node = given.node(source);
    for (const ValueId output : node.outputs) {
        if (output != noId && m_rewrite.model.value({source.graph, output}).producer != noId)
            return {source.graph, m_rewrite.model.value({source.graph, output}).producer};
    }
    throw Error(Text::tr("%1 `%2` lies outside the part at which the model is cut."), node.op,
                displayName(given.graphs[source.graph], node));
}

std::vector<ValueId> Workpiece::fedInputs() const {
    const Graph& graph = m_rewrite.model.main();
    std::vector<ValueId> inputs;
    std::vector<bool> isListed(graph.values.size());
    for (const ValueId input : graph.inputs) {
        if (!graph.values[input].constant && !isListed[input])
            inputs.push_back(input);
        isListed[input] = true;
    }
    return inputs;
}

void Workpiece::doubt(const std::vector<ValueId>& values) {
    Model& edited = model();
    const Graph& graph = edited.main();
    std::vector<bool> isFed = nodesFedBy(graph, values);
    for (const ValueId value : values) {
        if (const NodeId producer = graph.values[value].producer; producer != noId)
            isFed[producer] = true;
    }
    for (size_t node = 0; node < isFed.size(); ++node) {
        // Of an unknown operator's result there is nothing to know but the declaration.
        if (isFed[node] && (graph.nodes[node].function != noId || findSchema(graph.nodes[node])))
            std::ranges::remove_copy(graph.nodes[node].outputs, std::back_inserter(m_doubted), noId);
    }
    std::vector<bool> isBelow(edited.graphs.size());
    for (const GraphId id : graphsInUse(edited)) {
        const NodeRef holder = edited.graphs[id].parent;
        isBelow[id] = id != mainGraph && (holder.graph == mainGraph ? isFed[holder.node] : isBelow[holder.graph]);
        for (Value& value : isBelow[id] ? std::span(edited.graphs[id].values) : std::span<Value>()) {
            if (value.producer != noId && value.type.shape)
                value.type.shape.emplace(value.type.shape->size());
        }
    }
}

void Workpiece::doubtResultsOf(NodeRef node) {
    while (node.graph != mainGraph && model().graphs[node.graph].parent.isValid())
        node = model().graphs[node.graph].parent;
    std::vector<ValueId> results;
    for (NodeId id = 0; id < std::ssize(model().main().nodes); ++id) {
        // Any call may reach the function that a node is in.
        if (const Node& each = model().main().nodes[id];
            node.graph == mainGraph ? id == node.node : each.function != noId)
            std::ranges::remove_copy(each.outputs, std::back_inserter(results), noId);
    }
    doubt(results);
}

/// Captured values and the options follow the values that they name.
void Workpiece::carryNames() {
    Model& edited = model();
    Graph& graph = edited.main();
    const auto carry = [&](std::string& name) {
        if (const ValueId id = findPortValue(m_given.source->main(), name); id != noId)
            name = graph.values[id].name;
    };
    std::ranges::for_each(m_options.inputShapes, carry, &InputShape::name);
    std::ranges::for_each(m_options.inputValues, carry, &InputValue::name);
    std::ranges::for_each(m_options.outputs, carry);
    for (Graph& each : edited.graphs) {
        for (Value& value : each.parent.isValid() ? std::span(each.values) : std::span<Value>()) {
            if (value.outer != noId)
                value.name = edited.value({each.parent.graph, value.outer}).name;
        }
    }
    const std::vector<bool> isInUse = valuesInUse(graph);
    for (size_t id = 0; id < isInUse.size(); ++id) {
        if (!isInUse[id]) // Else it would be found in place of a value that has taken its name.
            graph.values[id].name.clear();
    }
}

/// The doubted declarations are left out of the analysis, and then follow from it.
Document Workpiece::analyzeAndDeclare(const std::shared_ptr<Model>& model) const {
    Graph& graph = model->main();
    std::vector<bool> isOutput(graph.values.size());
    for (const ValueId output : graph.outputs)
        isOutput[output] = true;
    std::map<ValueId, ValueType> declared;
    for (const ValueId id : m_doubted) {
        ValueType& type = graph.values[id].type;
        if (isOutput[id] || type.shape || type.element != ElementType::Undefined)
            declared.try_emplace(id, std::exchange(type, {}));
    }
    Document document = analyze(model, m_options, m_progress);
    const bool needsOwnSizes = !declared.empty() && (hasGivenSizes(document) || !m_options.outputs.empty());
    const std::optional<Document> plain =
        needsOwnSizes ? std::optional(analyze(model, {.keepSymbolicBatch = true}, m_progress)) : std::nullopt;
    for (const auto& [id, old] : declared)
        graph.values[id].type = renewed(old, (plain ? *plain : document).typeOf({mainGraph, id}));
    return document;
}

Edited Workpiece::finish(CarriedAnalysis* carried, const LocalChange& change) && {
    carryNames();
    ValueMap map = m_start ? ValueMap(*m_start->source, m_rewrite) : ValueMap();
    const auto edited = std::make_shared<Model>(std::move(m_rewrite.model));
    std::optional<Document> known = carried && m_isAsGiven ? std::move(*carried).to(edited, change) : std::nullopt;
    if (known)
        known->options = m_options;
    Document document = known ? std::move(*known) : analyzeAndDeclare(edited);
    document.path = editedPath(m_given);
    if (!m_given.source->format.needsTranslation)
        document.fileWarnings = m_given.fileWarnings;
    document.warnings = document.fileWarnings + document.warnings;
    return {std::make_shared<const Document>(std::move(document)), std::move(map), std::move(m_rewrite.changes)};
}

} // namespace opscope::rewrite
