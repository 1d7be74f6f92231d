#include "formats/tflite/translation_check.h"

#include "formats/tflite/layers_apart.h"
#include "formats/tflite/runnable_model.h"
#include "formats/tflite/translation/operator_call.h"
#include "formats/tflite/translation/translator.h"
#include "run/input_specs.h"

#include <algorithm>

namespace opscope::tflite {
namespace {

/// A table for a curve of 16 bits is interpolated, and so is only some times finer than one of 8 bits.
constexpr int curveSteps = 128;
/// For a subgraph of such layers, which is compared as a whole.
constexpr int layersInSubgraph = 6;
/// A hybrid kernel rounds its float input to 8 bits as it runs, and the translation does not.
constexpr double hybridTolerance = 0.05;
constexpr size_t maxLayerTrials = 3;
constexpr int64_t maxHeldBytes = 256 << 20;

bool isOnGrid(const Graph& graph, ValueId id) {
    return id != noId && translation::hasGrid(graph.values[id]);
}

bool isHybrid(const Graph& graph, const Node& node) {
    const auto isReal = [&](ValueId id) { return id != noId && isFloating(graph.values[id].type.element); };
    return std::ranges::any_of(node.inputs, std::bind_front(isOnGrid, std::cref(graph))) &&
           std::ranges::any_of(node.inputs, isReal);
}

bool roundsAsItRuns(const Graph& graph) {
    return std::ranges::any_of(
        graph.nodes, [&](const Node& node) { return isOnGrid(graph, node.output(0)) || isHybrid(graph, node); });
}

bool isLayerResult(const Model& source, const Value& value) {
    return value.source.isValid() && value.source.graph == mainGraph && !value.constant &&
           elementBits(value.type.element) > 0 && !translation::formOf(value, source.value(value.source)).isReal &&
           !translation::isUnpackedWeight(source.main(), value.source.value);
}

OutputRule layerRule(const Model& source, const Value& result, bool subgraphsRound, const VerifyOptions& options) {
    const Value& tensor = source.value(result.source);
    const Node* node = tensor.producer == noId ? nullptr : &source.main().nodes[tensor.producer];
    const bool hidesLayers = subgraphsRound && node && !node->subgraphs().empty();
    OutputRule rule{.name = tensor.name, .mustRespond = false, .isByChannel = false};
    if (translation::hasGrid(tensor) || (tensor.quantization && node && node->op == "QUANTIZE")) {
        constexpr std::string_view curves[] = {"EXP", "GELU", "LOG", "LOGISTIC", "RSQRT", "SOFTMAX", "TANH"};
        const bool isFineCurve =
            elementBits(tensor.type.element) == 16 && node && std::ranges::count(curves, node->op) > 0;
        rule.step = 1;
        rule.steps = isFineCurve ? curveSteps : layerSteps * (hidesLayers ? layersInSubgraph : 1);
    } else if (hidesLayers || (node && isHybrid(source.main(), *node))) {
        rule.tolerance = options.tolerance.value_or(hybridTolerance);
    } else {
        rule.tolerance = options.tolerance.value_or(defaultTolerance);
    }
    return rule;
}

/// LiteRT does not write the rows past the number of detections, where the translation has zeros.
void clearUnwrittenRows(const Model& source, const Graph& layers, Tensors& results) {
    std::map<ValueId, size_t> places;
    for (size_t i = 0; i < results.size(); ++i)
        places.emplace(layers.values[layers.outputs[i]].source.value, i);
    for (const Node& node : source.main().nodes) {
        if (!isCustom(node) || node.op != detectionPostProcess || !places.contains(node.output(3)))
            continue;
        const int64_t rows = results[places[node.output(3)]].ints().at(0);
        for (const ValueId output : std::span(node.outputs).first(3)) {
            if (!places.contains(output))
                continue;
            Tensor& result = results[places[output]];
            std::vector<float> numbers = result.floats();
            const int64_t kept = rows * (output == node.outputs[0] ? 4 : 1);
            std::fill(numbers.begin() + std::clamp<int64_t>(kept, 0, result.count()), numbers.end(), 0);
            result = Tensor::fromFloats(result.dims(), numbers);
        }
    }
}

/// What LiteRT gives for each cut, on a few of the usual inputs.
std::vector<Trial> recordLayers(const Document& document, const LayersApart& layers, bool keepsToOrdinaryValues,
                                const VerifyOptions& options, const Progress& progress) {
    const std::unique_ptr<Runnable> own = runnableInLiteRt(document);
    Runner runner(progress, options.limits);
    runner.setStage(Text::tr("Checking"), 0);
    runner.load(*own);
    const std::vector<InputSpec> specs = inputSpecs(own->ports());
    TrialOptions wanted = trialOptions(document);
    wanted.keepsToOrdinaryValues = keepsToOrdinaryValues;
    const std::vector<TrialInputs> planned = planTrials(runner, specs, wanted, progress);
    std::vector<Trial> trials;
    int64_t held = 0;
    for (size_t i = 0; i < planned.size() && trials.size() < maxLayerTrials && held < maxHeldBytes; ++i) {
        // The last ones have the second set of sizes.
        Trial trial{testValues(specs, planned[i % 2 == 0 ? i / 2 : planned.size() - 1 - i / 2])};
        try {
            trial.outputs = runner.run(trial.inputs, layers.taps());
        } catch (const RunFailure&) {
            if (trials.empty() && i + 1 == planned.size())
                throw;
            continue;
        }
        trial.outputs.erase(trial.outputs.begin(), trial.outputs.begin() + std::ssize(own->ports().outputs));
        clearUnwrittenRows(*document.source, layers.ports(), trial.outputs);
        for (const Tensor& result : trial.outputs) {
            trial.inputs.push_back(result);
            held += result.byteSize();
        }
        trials.push_back(std::move(trial));
    }
    return trials;
}

/// The first layer that the data left without elements in every trial, so that nothing of it was seen.
std::optional<size_t> emptiedLayer(const Graph& layers, const std::vector<Trial>& trials) {
    for (size_t i = 0; i < layers.outputs.size(); ++i) {
        if (!layers.values[layers.outputs[i]].type.dims() &&
            std::ranges::all_of(trials, [i](const Trial& trial) { return trial.outputs[i].count() == 0; }))
            return i;
    }
    return std::nullopt;
}

Verification compareLayers(const Document& document, const VerifyOptions& options, const Progress& progress) {
    const Model& source = *document.source;
    Model translated = document.working;
    translated.main().outputs.clear();
    const LayersApart layers(std::move(translated), std::bind_front(isLayerResult, std::cref(source)));
    const bool subgraphsRound = std::ranges::any_of(std::span(source.graphs).subspan(1), roundsAsItRuns);
    std::vector<OutputRule> rules;
    for (const ValueId output : layers.ports().outputs)
        rules.push_back(layerRule(source, layers.ports().values[output], subgraphsRound, options));
    if (rules.empty())
        return notChecked(Text::tr("the model computes nothing from its inputs"));
    try {
        std::vector<Trial> trials = recordLayers(document, layers, true, options, progress);
        if (emptiedLayer(layers.ports(), trials))
            trials = recordLayers(document, layers, false, options, progress);
        Verification result = SideBySide(progress, options.limits).compare(layers, trials, rules);
        if (const auto empty = emptiedLayer(layers.ports(), trials);
            empty && result.outcome == Verification::Outcome::Checked)
            return notChecked(fill(Text::tr("`%1` is empty for every input that was tried"), rules[*empty].name));
        if (result.outcome == Verification::Outcome::Checked)
            result.message = fill(Text::tr("%1, layer by layer"), result.message);
        result.outputs.clear();
        return result;
    } catch (const RunFailure& failure) {
        return notChecked(fill(Text::tr("the model could not be run: %1"), failure.message()));
    }
}

} // namespace

Verification verifyTranslation(const Document& document, const VerifyOptions& options, const Progress& progress) {
    if (std::ranges::none_of(document.source->graphs, roundsAsItRuns) &&
        std::ranges::count(document.source->main().nodes, detectionPostProcess, &Node::op) == 0) {
        Verification whole = verifyBesideTranslation(document, *runnableInLiteRt(document), options, progress);
        if (whole.outcome != Verification::Outcome::NotChecked)
            return whole;
        const Verification layers = compareLayers(document, options, progress);
        return layers.outcome == Verification::Outcome::NotChecked ? whole : layers;
    }
    return compareLayers(document, options, progress);
}

} // namespace opscope::tflite
