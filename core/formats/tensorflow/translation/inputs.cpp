// What the inputs of a translation are: which take a batch of 1, take their default, change type or lack a rank.
#include "formats/mapped.h"
#include "formats/tensorflow/data_types.h"
#include "formats/tensorflow/translation/stand_ins.h"
#include "formats/tensorflow/translation/translator.h"
#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::tf {
namespace {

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

Ports openPortsOf(const Model& source, ModelOptions options) {
    options.keepSymbolicBatch = true;
    Ports ports = choosePorts(source, options);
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

Verdict unrankedInputVerdict(const Value& input) {
    return {{"input-rank-unknown",
             Text::tr("The file does not say how many dimensions this input has."),
             {Text::tr("Give its shape, as in %1, or a constant with %2."),
              {Means::Shape, Means::Value},
              optionName(input) + ":1,8"}},
            Status::Unknown};
}

Verdict unrankedOutputVerdict(const Value& /*output*/) {
    return {{"output-rank-unknown",
             Text::tr("How many dimensions this output has depends on sizes that are open, and an ONNX file "
                      "must state it."),
             {Text::tr("Give the inputs fixed shapes (%1)."), {Means::Shape}}},
            Status::Unknown};
}

/// ONNX wants the rank of each input and output of a model.
/// An output's rank is asked for only if no other refusal is the cause.
void askForRanks(Translation& translation, const Graph& source) {
    const Graph& graph = translation.graph;
    const auto refuseUnranked = [&](const std::vector<ValueId>& ports, Verdict (*verdictFor)(const Value&)) {
        std::map<NodeId, Verdict> verdicts;
        for (const ValueId port : ports) {
            if (const Value& value = graph.values[port]; !value.type.shape && !value.type.other)
                verdicts.emplace(source.values[value.source.value].producer, verdictFor(value));
        }
        std::erase_if(translation.settled, [&](const SettledNode& settled) {
            return settled.origin.front().graph == mainGraph && verdicts.contains(settled.origin.front().node);
        });
        // A signature's input may be an inner tensor, whose node is not settled otherwise.
        const auto refused =
            mapped(verdicts, [](const auto& each) { return SettledNode{{{mainGraph, each.first}}, each.second}; });
        translation.settled.insert(translation.settled.begin(), refused.begin(), refused.end());
    };
    refuseUnranked(graph.inputs, unrankedInputVerdict);
    if (std::ranges::none_of(translation.settled, &Verdict::blocks, &SettledNode::verdict))
        refuseUnranked(graph.outputs, unrankedOutputVerdict);
}

Translation translateAndAsk(const Model& source, const Ports& ports, const Progress& progress) {
    Translation translation = translate(source, ports, progress);
    askForRanks(translation, source.main());
    return translation;
}

/// Whether a first axis is a batch is told from the ONNX operators that read it.
void assumeBatch(Translation& fed, const Model& source, const Progress& progress) {
    Model translated;
    translated.main() = std::move(fed.graph);
    const Ports assumed = choosePorts(translated, {});
    fed.graph = std::move(translated.main());
    fed.ports.notes << assumed.notes;
    fed.ports.assumedBatch = assumed.assumedBatch;
    if (assumed.assumedBatch.empty())
        return;
    for (const InputPort& port : assumed.inputs) {
        const ValueId id = fed.graph.values[port.value].source.value;
        auto own = std::ranges::find(fed.ports.inputs, id, &InputPort::value);
        if (own == fed.ports.inputs.end())
            own = fed.ports.inputs.insert(own, {id});
        own->type = port.type;
    }
    fed = translateAndAsk(source, fed.ports, progress);
}

} // namespace

Translation translateFed(const Model& source, const ModelOptions& options, const Progress& progress) {
    Translation fed = translateAndAsk(source, openPortsOf(source, options), progress);
    if (!options.keepSymbolicBatch)
        assumeBatch(fed, source, progress);
    makeCastInputsFloat(fed);
    for (const BakedInput& input : fed.baked)
        fed.notes << fill(Text::tr("`%1` is not fed, so its default is baked in. Give it a shape to make it "
                                   "an input, or another value with %2."),
                          source.main().values[input.source].name, meansText(Means::Value));
    return fed;
}

} // namespace opscope::tf
