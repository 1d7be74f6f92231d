#include "ops/document.h"

#include "base/text.h"
#include "ops/batch_trial.h"
#include "ops/costs.h"
#include "ops/working_model.h"

#include <algorithm>

namespace opscope {
namespace {

/// Finds the element types at the cuts, and checks their ranks, by inferring the part of the model before them.
void completeCuts(Ports& ports, const Model& model, Provenance provenance, const Progress& progress) {
    const auto isCut = [&](const InputPort& port) { return model.main().values[port.value].producer != noId; };
    if (std::ranges::none_of(ports.inputs, isCut))
        return;
    Ports before = choosePorts(model, {.keepSymbolicBatch = true});
    before.outputs.clear();
    for (const InputPort& port : ports.inputs) {
        if (isCut(port))
            before.outputs.push_back(port.value);
    }
    const Model inferred = makeWorkingModel(model, provenance, before, progress).model;
    auto output = inferred.main().outputs.begin();
    for (InputPort& port : ports.inputs) {
        if (!isCut(port))
            continue;
        const Value& found = inferred.main().values[*output++];
        checkGivenRank(found.name, port.type.shape->size(), found.type);
        const auto agrees = [](const Dim& dim, const Dim& given) { return !dim.isKnown() || dim == given; };
        if (found.type.shape && !std::ranges::equal(*found.type.shape, *port.type.shape, agrees))
            ports.overridesDeclared = true;
        port.type.element = found.type.element;
        if (port.type.element == ElementType::Undefined) {
            port.type.element = ElementType::Float32;
            ports.notes << fill(Text::tr("The type of `%1` is unknown and was taken as float32."), found.name);
        }
    }
}

ProvedDocument makeDocument(std::shared_ptr<const Model> source, const Model& model, Provenance provenance,
                            const ModelOptions& given, const Progress& progress, Rigor rigor) {
    const ModelOptions options = fittedOptions(model, given);
    const auto portsFor = [&](const ModelOptions& chosen, const BatchDoubts& doubts) {
        Ports ports = choosePorts(model, chosen, doubts);
        completeCuts(ports, model, provenance, progress);
        return ports;
    };
    Ports ports = portsFor(options, {});
    WorkingModel working = makeWorkingModel(model, provenance, ports, progress, rigor);
    if (!ports.assumedBatch.empty() && !working.faults.empty()) {
        ModelOptions open = options;
        open.keepSymbolicBatch = true;
        const BatchDoubts doubts = doubtsFromFaults(model, provenance, portsFor(open, {}), ports, working, progress);
        if (!doubts.empty()) {
            ports = portsFor(options, doubts);
            working = makeWorkingModel(model, provenance, ports, progress, rigor);
        }
    }
    Graph& main = working.model.main();
    std::erase_if(main.inputs, [&](ValueId input) { return main.values[input].constant.has_value(); });

    Document document{.options = options,
                      .source = std::move(source),
                      .working = std::move(working.model),
                      .faults = std::move(working.faults),
                      .symbols = std::move(working.symbols),
                      .assumedBatch = std::move(ports.assumedBatch),
                      .notes = std::move(ports.notes),
                      .warnings = std::move(working.warnings)};
    for (const Graph& graph : document.source->graphs)
        document.workingValues.emplace_back(graph.values.size());
    for (const auto& [original, standIn] : working.standIns) {
        if (ValueRef& known = document.workingValues[original.graph][original.value]; !known.isValid())
            known = standIn;
    }
    countCosts(document);
    return {std::move(document), std::move(working.provedTypes), std::move(working.provedPartials)};
}

} // namespace

const ValueType& Document::typeOf(ValueRef sourceValue) const {
    const ValueRef standIn = workingValues[sourceValue.graph][sourceValue.value];
    return standIn.isValid() ? working.value(standIn).type : source->value(sourceValue).type;
}

const Tensor* Document::constantOf(ValueRef sourceValue) const {
    const ValueRef standIn = workingValues[sourceValue.graph][sourceValue.value];
    const std::optional<Tensor>& constant =
        standIn.isValid() ? working.value(standIn).constant : source->value(sourceValue).constant;
    return constant ? &*constant : nullptr;
}

const ValueType* ProvedDocument::provedTypeOf(ValueRef sourceValue) const {
    const ValueRef standIn = document.workingValues[sourceValue.graph][sourceValue.value];
    if (!standIn.isValid())
        return nullptr;
    const auto open = openTypes[standIn.graph].find(standIn.value);
    return open == openTypes[standIn.graph].end() ? &document.working.value(standIn).type : &open->second;
}

const Terms* ProvedDocument::provedTermsOf(ValueRef sourceValue) const {
    const ValueRef standIn = document.workingValues[sourceValue.graph][sourceValue.value];
    if (!standIn.isValid())
        return nullptr;
    const auto terms = partials[standIn.graph].find(standIn.value);
    return terms == partials[standIn.graph].end() ? nullptr : &terms->second;
}

ProvedDocument analyzeWithProofs(std::shared_ptr<const Model> source, const ModelOptions& options,
                                 const Progress& progress) {
    const Model& model = *source;
    return makeDocument(std::move(source), model, Provenance::Source, options, progress, Rigor::ForRewriting);
}

Document analyze(std::shared_ptr<const Model> source, const ModelOptions& options, const Progress& progress) {
    const Model& model = *source;
    return makeDocument(std::move(source), model, Provenance::Source, options, progress, Rigor::ForReading).document;
}

Document analyze(std::shared_ptr<const Model> source, const Model& translated, const ModelOptions& options,
                 const Progress& progress) {
    return makeDocument(std::move(source), translated, Provenance::Translated, options, progress, Rigor::ForReading)
        .document;
}

} // namespace opscope
