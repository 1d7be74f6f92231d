#include "edit/start.h"

#include "base/text.h"
#include "edit/cut.h"
#include "ir/traversal.h"
#include "onnx/ir_versions.h"
#include "onnx/onnx_reader.h"
#include "ops/declared_types.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

Change changeOfFormat(const Model& before, const Model& after) {
    const auto textOf = [](const Model& model) {
        return fill(Text::tr("%1, %2 nodes"), model.format.name, model.main().nodes.size());
    };
    return {Text::tr("model"), "translate", textOf(before), textOf(after)};
}

Rewrite translation(const Document& document) {
    Model model = workingAsSource(document);
    model.formatVersion = oldestIrVersion(model.opsets.at(""));
    model.producer = "opscope";
    finishEdit(model, {});
    Change change = changeOfFormat(*document.source, model);
    Rewrite result{std::move(model), {std::move(change)}, Rewrite::Keeps::Nothing};
    for (GraphId id = 0; id < std::ssize(document.workingValues); ++id) {
        for (ValueId value = 0; value < std::ssize(document.workingValues[id]); ++value) {
            if (const ValueRef working = document.workingValues[id][value]; working.isValid())
                result.moved.push_back({{id, value}, working});
        }
    }
    return result;
}

bool hasNewSizes(const ValueType& chosen, const ValueType& declared) {
    const auto isAsDeclared = [](const Dim& dim, const Dim& old) { return !dim.isKnown() || dim.size == old.size; };
    return chosen.shape && !(declared.shape && std::ranges::equal(*chosen.shape, *declared.shape, isAsDeclared));
}

/// Pins the shapes, and returns the ports that the model must be cut at or given constants for.
std::vector<InputPort> takeInputs(const Document& document, const Ports& ports, Rewrite& result) {
    const Graph& source = document.source->main();
    Graph& graph = result.model.main();
    const auto isPort = [&](ValueId id) { return std::ranges::count(ports.inputs, id, &InputPort::value) > 0; };
    const auto keepsDefault = [&](const InputPort& port) {
        return document.options.keepDefaultedInputs && !hasNewSizes(port.type, source.values[port.value].type) &&
               std::ranges::count(source.inputs, port.value) > 0;
    };
    for (const ValueId id : source.inputs) {
        if (!source.values[id].constant && !isPort(id)) {
            result.changes.push_back({toText(source.values[id].name), "cut", Text::tr("input")});
            std::erase(graph.inputs, id);
        }
    }
    std::vector<InputPort> cuts;
    for (const InputPort& port : ports.inputs) {
        const Value& old = source.values[port.value];
        const ValueType& type = document.typeOf({mainGraph, port.value});
        if (port.constant) {
            cuts.push_back({port.value, type, port.constant});
            result.changes.push_back({toText(old.name), "pin-values", Text::tr("input"), constantText(*port.constant)});
        } else if (old.producer != noId || (old.constant && !keepsDefault(port))) {
            cuts.push_back({port.value, type});
            result.changes.push_back(
                {toText(old.name), "cut", Text::tr("inner value"), fill(Text::tr("input %1"), type.text())});
        } else if (hasNewSizes(type, old.type)) {
            const ValueType& pinned = graph.values[port.value].type = asDeclaration(type, old.type);
            result.changes.push_back({toText(old.name), "pin-shapes", toText(old.type.text()), toText(pinned.text())});
        }
    }
    return cuts;
}

void takeOutputs(const Document& document, const Ports& ports, Rewrite& result) {
    const Graph& source = document.source->main();
    for (const ValueId id : source.outputs) {
        if (std::ranges::count(ports.outputs, id) == 0)
            result.changes.push_back({toText(source.values[id].name), "cut", Text::tr("output")});
    }
    for (const ValueId id : ports.outputs) {
        if (std::ranges::count(source.outputs, id) > 0)
            continue;
        const ValueType& type = document.typeOf({mainGraph, id});
        result.model.main().values[id].type = asDeclaration(type, source.values[id].type);
        result.changes.push_back(
            {toText(source.values[id].name), "cut", Text::tr("inner value"), fill(Text::tr("output %1"), type.text())});
    }
    result.model.main().outputs = ports.outputs;
}

/// The shapes that the file declares were those of other inputs.
void renewDeclarations(const Document& document, const Ports& ports, Model& model) {
    for (const GraphId id : graphsInUse(model)) {
        for (ValueId value = 0; value < std::ssize(document.source->graphs[id].values); ++value) {
            ValueType& declared = model.graphs[id].values[value].type;
            const ValueType& inferred = document.typeOf({id, value});
            if (id == mainGraph && declared.shape && inferred.shape)
                declared = asDeclaration(inferred, declared);
            else if (declared.shape && ports.overridesDeclared && !model.graphs[id].values[value].constant)
                declared.shape.emplace(declared.shape->size());
        }
    }
}

} // namespace

Model workingAsSource(const Document& document) {
    Model model = document.working;
    model.format = {};
    for (Graph& graph : model.graphs) {
        for (Value& value : graph.values) {
            value.source = {};
            if (value.producer != noId)
                value.constant.reset();
        }
    }
    return model;
}

bool startsUnchanged(const Document& document) {
    const ModelOptions& options = document.options;
    const auto isSorted = [](const Graph& graph) { return std::ranges::is_sorted(sortNodes(graph).nodes); };
    return isOnnxFormat(*document.source) && options.inputShapes.empty() && options.inputValues.empty() &&
           options.symbolSizes.empty() && options.outputs.empty() && document.assumedBatch.empty() &&
           std::ranges::all_of(document.source->graphs, isSorted);
}

Rewrite startRewrite(const Document& document) {
    if (document.source->format.needsTranslation)
        return translation(document);
    Rewrite result{*document.source};
    result.model.format = {};
    const bool wasUnsorted = sortGraphs(result.model);
    if (!isOnnxFormat(*document.source)) // Only ONNX asks for an order.
        result.changes.push_back(changeOfFormat(*document.source, result.model));
    else if (wasUnsorted)
        result.changes.push_back(
            {Text::tr("model"), "sort-nodes", Text::tr("nodes out of order"), Text::tr("producers first")});
    const size_t before = result.changes.size();
    const Ports ports = choosePorts(*document.source, document.options);
    makeInputs(result.model, takeInputs(document, ports, result));
    takeOutputs(document, ports, result);
    if (result.changes.size() > before)
        renewDeclarations(document, ports, result.model);
    // What a pin alone leaves unread is for the rule that drops it, and says so.
    if (ports.outputs != document.source->main().outputs ||
        std::ranges::count(result.changes, QString("cut"), &Change::rule) > 0)
        dropUnneeded(result.model);
    return result;
}

} // namespace opscope::rewrite
