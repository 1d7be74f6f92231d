#include "translate/tensorflow/tensorflow_document.h"

#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/data_types.h"
#include "formats/tensorflow/endpoints.h"
#include "graph/error.h"
#include "graph/traversal.h"
#include "translate/tensorflow/draft.h"
#include "translate/tensorflow/translator.h"

#include <algorithm>
#include <set>

namespace opscope {
namespace {

using namespace tf;

ModelOptions withTensorNames(ModelOptions options, const Graph& graph) {
    const auto resolve = [&](std::string& name) {
        if (const ValueId value = findTensor(graph, name); value != noId)
            name = graph.values[value].name;
    };
    for (InputShape& given : options.inputShapes)
        resolve(given.name);
    std::ranges::for_each(options.outputs, resolve);
    return options;
}

/// Nodes do not state the types of their outputs, but most state that of their first input.
ElementType elementAtCut(const Graph& graph, ValueId value) {
    for (const Node& node : graph.nodes) {
        const auto* name = node.find<std::string>(node.op == "Cast" ? "SrcT" : "T");
        const std::optional<ValueType> type = name && node.input(0) == value ? parseDataType(*name) : std::nullopt;
        if (type && !type->other)
            return type->element;
    }
    return ElementType::Float32;
}

Ports portsOf(const Model& source, const ModelOptions& options) {
    Ports ports = choosePorts(source, withTensorNames(options, source.main()));
    for (InputPort& port : ports.inputs) {
        if (port.type.element == ElementType::Undefined && !port.type.other)
            port.type.element = elementAtCut(source.main(), port.value);
    }
    return ports;
}

/// The values that hold an input's elements as they are, if all that computes with them first casts them to float32.
std::vector<ValueId> valuesBeforeCast(const Graph& graph, const std::vector<std::vector<NodeId>>& readers,
                                      const std::vector<bool>& isNeeded, ValueId input) {
    static const std::set<std::string_view> moves = {"Reshape", "Transpose", "Squeeze", "Unsqueeze", "Slice", "Split"};
    std::vector<ValueId> values = {input};
    bool isCast = false;
    for (size_t next = 0; next < values.size(); ++next) {
        const ValueId value = values[next];
        if (std::ranges::count(graph.outputs, value) > 0)
            return {};
        for (const NodeId reader : readers[value]) {
            const Node& node = graph.nodes[reader];
            if (!isNeeded[reader] || node.is("Shape"))
                continue;
            if (node.is("Cast") && node.intOr("to", 0) == static_cast<int64_t>(ElementType::Float32))
                isCast = true;
            else if (node.domain.empty() && moves.contains(node.op) && node.input(0) == value)
                values.insert(values.end(), node.outputs.begin(), node.outputs.end());
            else
                return {};
        }
    }
    return isCast ? values : std::vector<ValueId>();
}

/// Few targets take integer images, and the caller can cast as well as the model.
void makeCastInputsFloat(Translation& translation) {
    Graph& graph = translation.graph;
    const auto isIntegral = [&](ValueId input) { return isInteger(graph.values[input].type.element); };
    if (std::ranges::none_of(graph.inputs, isIntegral))
        return;
    const std::vector<std::vector<NodeId>> readers = readersOf(graph);
    const std::vector<bool> isNeeded = nodesFeeding(graph, graph.outputs);
    for (const ValueId input : graph.inputs) {
        const std::vector<ValueId> values =
            isIntegral(input) ? valuesBeforeCast(graph, readers, isNeeded, input) : std::vector<ValueId>();
        if (!values.empty())
            translation.notes << fill(Text::tr("`%1` is %2 and is only cast to float32, so it has become a float32 "
                                               "input. Feed it the same numbers, unscaled."),
                                      graph.values[input].name, elementName(graph.values[input].type.element));
        for (const ValueId value : values)
            graph.values[value].type.element = ElementType::Float32;
    }
}

/// Many source values share one working value or have none. The latter keep their types and constants themselves.
void describeValues(Document& document, Model& source, const Graph& translated,
                    const std::vector<std::vector<ValueId>>& standIns) {
    const std::vector<std::vector<ValueRef>> direct = document.workingValues;
    for (GraphId graph = 0; graph < std::ssize(source.graphs); ++graph) {
        for (ValueId id = 0; id < std::ssize(standIns[graph]); ++id) {
            if (standIns[graph][id] == noId)
                continue;
            const Value& standIn = translated.values[standIns[graph][id]];
            const ValueRef working = direct[standIn.source.graph][standIn.source.value];
            document.workingValues[graph][id] = working;
            if (Value& value = source.graphs[graph].values[id]; !working.isValid()) {
                value.type = standIn.type;
                value.constant = standIn.constant;
            }
        }
    }
}

QString namesOf(const Graph& graph, const std::vector<ValueId>& values) {
    constexpr qsizetype mostNames = 8;
    QStringList names;
    for (const ValueId value : values) {
        if (names.size() <= mostNames)
            names << (names.size() < mostNames ? '`' + toText(graph.values[value].name) + '`' : QString("…"));
    }
    return names.join(", ");
}

void addNotes(Document& document, const Ports& ports) {
    const Graph& graph = document.working.main();
    const auto isInput = [&](const std::string& name) {
        return std::ranges::any_of(graph.inputs, [&](ValueId input) { return graph.values[input].name == name; });
    };
    // Each assumed batch size has one note, in the same order.
    for (size_t i = 0; i < ports.assumedBatch.size(); ++i) {
        if (isInput(ports.assumedBatch[i])) {
            document.assumedBatch.push_back(ports.assumedBatch[i]);
            document.notes << ports.notes.value(static_cast<qsizetype>(i));
        }
    }
    if (document.options.outputs.empty() && !hasSignature(*document.source) && !graph.inputs.empty())
        document.notes << fill(Text::tr("The file does not name its outputs; they were guessed to be %1."),
                               namesOf(graph, graph.outputs));
    for (const InputShape& given : withTensorNames(document.options, document.source->main()).inputShapes) {
        if (!isInput(given.name))
            document.warnings << fill(Text::tr("The outputs do not depend on `%1`, so it is not an input."),
                                      given.name);
    }
}

} // namespace

Document analyzeTensorFlow(Model source, const ModelOptions& options, const Progress& progress) {
    const Ports ports = portsOf(source, options);
    // The views draw the source's outputs, and a guess should not stand beside what was chosen.
    if (!hasSignature(source))
        source.main().outputs = ports.outputs;
    Translation translation = translate(source, ports, progress);
    makeCastInputsFloat(translation);

    Model translated{.opsets = {{"", translationOpset}}, .files = source.files};
    translated.main() = std::move(translation.graph);
    const auto shared = std::make_shared<Model>(std::move(source));
    Document document = analyze(shared, translated, {.keepSymbolicBatch = true}, progress);
    document.options = options;
    document.settled = std::move(translation.settled);
    describeValues(document, *shared, translated.main(), translation.values);
    addNotes(document, ports);
    document.notes << translation.notes;
    document.notes.removeDuplicates();
    return document;
}

} // namespace opscope
