#include "formats/tflite/translation/tflite_document.h"

#include "formats/tflite/translation/translator.h"
#include "ops/costs/value_bytes.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

ModelOptions withTensorNames(ModelOptions options, const Model& source) {
    const auto resolve = [&](std::string& name) {
        if (const ValueId value = findTensor(source, name); value != noId)
            name = source.main().values[value].name;
    };
    for (InputShape& given : options.inputShapes)
        resolve(given.name);
    for (InputValue& given : options.inputValues)
        resolve(given.name);
    std::ranges::for_each(options.outputs, resolve);
    return options;
}

/// Points each source value at the working value that is exactly it, which is added if only a planar form is there.
void linkValues(Document& document, const translation::Translation& translated) {
    const Model& source = *document.source;
    std::map<ValueRef, ValueRef> exact;
    std::map<ValueRef, ValueRef> planar;
    for (ValueRef ref{mainGraph, 0}; ref.graph < std::ssize(document.working.graphs); ++ref.graph) {
        for (ref.value = 0; ref.value < std::ssize(document.working.graphs[ref.graph].values); ++ref.value) {
            const Value& value = document.working.value(ref);
            if (!value.source.isValid())
                continue;
            if (const auto form = translation::formOf(value, source.value(value.source)); !form.isReal)
                (form.isPlanar ? planar : exact).emplace(value.source, ref);
        }
    }
    for (ValueRef ref{mainGraph, 0}; ref.graph < std::ssize(source.graphs); ++ref.graph) {
        for (ref.value = 0; ref.value < std::ssize(source.graphs[ref.graph].values); ++ref.value) {
            ValueRef& working = document.workingValues[ref.graph][ref.value] = {};
            const ValueRef standIn = translated.values[ref.graph][ref.value];
            if (!standIn.isValid())
                continue;
            const Value& made = translated.model.value(standIn);
            if (const auto found = exact.find(made.source); found != exact.end()) {
                working = found->second;
            } else if (!translation::isUnpackedWeight(source.graphs[ref.graph], ref.value) && made.source.isValid()) {
                Value apart{.name = made.name, .type = made.type, .source = made.source};
                const auto other = planar.find(made.source);
                if (const auto* type = other == planar.end() ? nullptr : &document.working.value(other->second).type;
                    type && type->shape && type->shape->size() == 4)
                    apart.type.shape = {(*type->shape)[0], (*type->shape)[2], (*type->shape)[3], (*type->shape)[1]};
                working = exact[made.source] = {mainGraph, document.working.main().addValue(std::move(apart))};
            }
        }
    }
}

/// A fused recurrent layer multiplies each step of its input by each of its matrices once.
SizeExpr recurrentMacs(const Document& document, NodeRef ref) {
    const Node& node = document.source->node(ref);
    const bool isRecurrent = node.op.ends_with("LSTM") || node.op.ends_with("RNN") || node.op == "SVDF";
    if (!isRecurrent || isCustom(node) || node.input(0) == noId)
        return 0;
    std::vector<Dim> steps = document.typeOf({ref.graph, node.input(0)}).shape.value_or(std::vector<Dim>());
    if (steps.empty())
        return 0;
    steps.pop_back();
    SizeExpr weights = 0;
    for (const ValueId input : node.inputs) {
        const auto* constant = input == noId ? nullptr : &document.source->value({ref.graph, input}).constant;
        if (constant && *constant && (*constant)->dims().size() == 2)
            weights = weights + (*constant)->count();
    }
    return elementCountOf(steps) * weights;
}

/// Whether an operator without a translation multiplies nothing that `recurrentMacs` does not count.
bool hasKnownMacs(const Node& node) {
    constexpr std::string_view multiplying[] = {"CONV", "MATMUL", "FULLY_CONNECTED", "STABLEHLO_", "BUILTIN_"};
    return !isCustom(node) && node.subgraphs().empty() &&
           std::ranges::none_of(multiplying, [&](auto word) { return node.op.find(word) != std::string::npos; });
}

void forgetStandInMacs(Document& document) {
    for (const SettledNode& settled : document.settled) {
        if (!settled.verdict.blocks() || !hasKnownMacs(document.source->node(settled.origin.front())))
            continue;
        const int64_t unknowns = std::min<int64_t>(document.costs[settled.origin.front()].macs.unknowns, 1);
        for (const NodeRef bearer : settled.origin)
            document.costs[bearer].macs.unknowns -= std::min(unknowns, document.costs[bearer].macs.unknowns);
        document.totalCost.macs.unknowns -= std::min(unknowns, document.totalCost.macs.unknowns);
    }
}

/// The working graph holds each result several times, before its activation, in another layout or dequantized.
void countOwnCosts(Document& document) {
    const Model& source = *document.source;
    for (const SettledNode& settled : document.settled)
        document.costs[settled.origin.front()].activationBytes = {};
    document.totalCost.activationBytes = {};
    ByteCounter bytes(document.assumedSize);
    for (const SettledNode& settled : document.settled) {
        const NodeRef ref = settled.origin.front();
        const Node& node = source.node(ref);
        if (isBuiltin(node, "STABLEHLO_COMPOSITE") && !settled.verdict.blocks())
            continue; // The nodes of its body have its results.
        Cost cost{Amount::of(recurrentMacs(document, ref), document.assumedSize)};
        for (const ValueId output : node.outputs) {
            if (output != noId && !translation::isUnpackedWeight(source.graphs[ref.graph], output) &&
                !document.constantOf({ref.graph, output}) && node.op != "VAR_HANDLE")
                cost.activationBytes += bytes.of(document.typeOf({ref.graph, output}));
        }
        document.totalCost += cost;
        for (const NodeRef bearer : settled.origin)
            document.costs[bearer] += cost;
    }
}

} // namespace

Document analyzeModel(const std::shared_ptr<const Model>& source, const ModelOptions& given, const Progress& progress) {
    const ModelOptions options = fittedOptions(*source, withTensorNames(given, *source));
    Ports ports = choosePorts(*source, options);
    translation::Translation translated = translation::translate(*source, ports, progress);
    Document document = analyze(source, translated.model, {.keepSymbolicBatch = true}, progress);
    document.options = options;
    document.settled = std::move(translated.settled);
    linkValues(document, translated);
    forgetStandInMacs(document);
    countOwnCosts(document);
    document.assumedBatch = std::move(ports.assumedBatch);
    document.notes = ports.notes + document.notes;
    document.notes.removeDuplicates();
    document.translateAgain = std::bind_front(analyzeModel, source);
    return document;
}

ValueId findTensor(const Model& model, const std::string& name) {
    if (const ValueId value = model.main().findValue(name); value != noId)
        return value;
    for (const EntryPoint& signature : model.signatures) {
        for (const EntryPoint::Ports* ports : {&signature.inputs, &signature.outputs}) {
            const auto found = std::ranges::find(*ports, name, &EntryPoint::Ports::value_type::first);
            if (signature.graph == mainGraph && found != ports->end())
                return found->second;
        }
    }
    return noId;
}

} // namespace opscope::tflite
