// The document of a TensorFlow model, whose working graph is its translation to ONNX operators.
#include "formats/tensorflow/endpoints.h"
#include "formats/tensorflow/tensorflow_frontend.h"
#include "formats/tensorflow/translation/translation_context.h"
#include "formats/tensorflow/translation/translator.h"

#include <algorithm>
#include <ranges>

namespace opscope::tf {
namespace {

ModelOptions withTensorNames(ModelOptions options, const Graph& graph) {
    const auto resolve = [&](std::string& name) {
        if (const ValueId value = findTensor(graph, name); value != noId)
            name = graph.values[value].name;
    };
    for (InputShape& given : options.inputShapes)
        resolve(given.name);
    for (InputValue& given : options.inputValues)
        resolve(given.name);
    std::ranges::for_each(options.outputs, resolve);
    return options;
}

/// What a document's source had in the file, where the translation has written its own findings.
struct Overwritten {
    struct Facts {
        ValueRef value;
        ValueType type;
        std::optional<Tensor> constant;
    };

    std::vector<ValueId> inputs;
    std::vector<ValueId> outputs;
    std::vector<Facts> values;

    Value& change(Model& source, ValueRef ref) {
        Value& value = source.graphs[ref.graph].values[ref.value];
        values.push_back({ref, value.type, value.constant});
        return value;
    }

    Model restored(Model source) const {
        source.main().inputs = inputs;
        source.main().outputs = outputs;
        for (const auto& old : values | std::views::reverse) {
            Value& value = source.graphs[old.value.graph].values[old.value.value];
            value.type = old.type;
            value.constant = old.constant;
        }
        return source;
    }
};

/// Many source values share one working value or have none. The latter keep their types and constants themselves.
void describeValues(Document& document, Model& source, const Graph& translated,
                    const std::vector<std::vector<ValueId>>& standIns, Overwritten& overwritten) {
    const std::vector<std::vector<ValueRef>> direct = document.workingValues;
    for (GraphId graph = 0; graph < std::ssize(source.graphs); ++graph) {
        for (ValueId id = 0; id < std::ssize(standIns[graph]); ++id) {
            if (standIns[graph][id] == noId)
                continue;
            const Value& standIn = translated.values[standIns[graph][id]];
            const ValueRef working = direct[standIn.source.graph][standIn.source.value];
            document.workingValues[graph][id] = working;
            if (!working.isValid()) {
                Value& value = overwritten.change(source, {graph, id});
                value.type = standIn.type;
                value.constant = standIn.constant;
            }
        }
    }
}

QString namesOf(const Graph& graph, const std::vector<ValueId>& values) {
    constexpr qsizetype maxNames = 8;
    QStringList names;
    for (const ValueId value : values) {
        if (names.size() <= maxNames)
            names << (names.size() < maxNames ? '`' + toText(graph.values[value].name) + '`' : QString("…"));
    }
    return names.join(", ");
}

void addNotes(Document& document, const ModelOptions& named) {
    const Graph& graph = document.working.main();
    const auto isInput = [&](const std::string& name) {
        return std::ranges::any_of(graph.inputs, [&](ValueId input) { return graph.values[input].name == name; });
    };
    if (document.options.outputs.empty() && !hasSignature(*document.source) && !graph.inputs.empty())
        document.notes << fill(Text::tr("The file does not name its outputs; they were guessed to be %1."),
                               namesOf(graph, graph.outputs));
    for (const InputShape& given : named.inputShapes) {
        if (!isInput(given.name) && std::ranges::count(named.inputValues, given.name, &InputValue::name) == 0)
            document.warnings << fill(Text::tr("The outputs do not depend on `%1`, so it is not an input."),
                                      given.name);
    }
}

} // namespace

Document analyzeTensorFlow(Model source, const ModelOptions& given, const Progress& progress) {
    const ModelOptions options = fittedOptions(source, given, findTensor);
    const ModelOptions named = withTensorNames(options, source.main());
    Translation translation = translateFed(source, named, progress);
    const auto overwritten = std::make_shared<Overwritten>(Overwritten{source.main().inputs, source.main().outputs});
    // The views draw the source's outputs, and a guess should not stand beside what was chosen.
    if (!hasSignature(source))
        source.main().outputs = translation.ports.outputs;
    // As in an ONNX file, an input with a default is one that has a constant.
    for (const BakedInput& input : translation.baked) {
        if (!input.value)
            continue;
        source.main().inputs.push_back(input.source);
        overwritten->change(source, {mainGraph, input.source}).constant = input.value;
    }

    Model translated{.opsets = {{"", translationOpset}}, .files = source.files};
    translated.main() = std::move(translation.graph);
    const auto shared = std::make_shared<Model>(std::move(source));
    Document document = analyze(shared, translated, {.keepSymbolicBatch = true}, progress);
    document.options = options;
    document.settled = std::move(translation.settled);
    describeValues(document, *shared, translated.main(), translation.values, *overwritten);
    document.translateAgain = [shared, overwritten](const ModelOptions& others, const Progress& watcher) {
        return analyzeTensorFlow(overwritten->restored(*shared), others, watcher);
    };
    document.assumedBatch = std::move(translation.ports.assumedBatch);
    document.notes = translation.ports.notes + document.notes;
    addNotes(document, named);
    document.notes << translation.notes;
    document.notes.removeDuplicates();
    return document;
}

} // namespace opscope::tf
