#include "run/verifier.h"

#include "base/data_file.h"
#include "edit/edit.h"
#include "ir/float16.h"
#include "ir/traversal.h"
#include "ops/node_view.h"
#include "run/changed_regions.h"
#include "run/input_specs.h"
#include "run/jitter.h"
#include "run/runnable_document.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using Outcome = Verification::Outcome;

/// For a model that rounds to quantization steps, beside one that does not.
constexpr double dequantizedTolerance = 0.1;
/// Of a model whose runs cost next to nothing.
constexpr int64_t maxLightParameters = 1 << 20;
constexpr int64_t maxLightNodes = 1000;

bool usesHalfFloats(const Graph& graph) {
    return std::ranges::any_of(graph.values,
                               [](const Value& value) { return !value.constant && isHalf(value.type.element); });
}

bool roundsAtRunTime(const Graph& graph) {
    return std::ranges::any_of(graph.nodes,
                               [&](const Node& node) { return node.op == "QuantizeLinear" && !isFolded(graph, node); });
}

/// Marks the values that depend on what the inputs hold, and not only on their sizes.
std::vector<bool> valuesThatRespond(const Graph& graph) {
    std::vector<bool> responds(graph.values.size());
    for (const ValueId input : graph.inputs)
        responds[input] = true;
    for (const Node& node : graph.nodes) {
        bool reads = false;
        forEachRead(node, [&](ValueId read) { reads = reads || responds[read]; });
        for (const ValueId output : node.outputs) {
            if (output != noId)
                responds[output] = reads && !node.is("Shape") && !node.is("Size") && !graph.values[output].constant;
        }
    }
    return responds;
}

std::vector<OutputRule> outputRules(const Graph& graph, const VerifyOptions& options) {
    const double tolerance = options.tolerance.value_or(usesHalfFloats(graph) ? halfFloatTolerance : defaultTolerance);
    const std::vector<bool> responds = valuesThatRespond(graph);
    std::vector<OutputRule> rules;
    rules.reserve(graph.outputs.size());
    for (const ValueId output : graph.outputs)
        rules.push_back({.name = graph.values[output].name,
                         .mustRespond = options.recorded.empty() && responds[output],
                         .tolerance = tolerance,
                         .isByChannel = !options.tolerance,
                         .isGiven = options.tolerance.has_value()});
    return rules;
}

Verification compareExport(const Document& model, const RunnableExport& candidate, const VerifyOptions& options,
                           const Progress& progress) {
    const Graph& graph = model.working.main();
    TrialOptions trials = trialOptions(model);
    const bool isQuantized = roundsAtRunTime(graph);
    std::vector<OutputRule> rules = outputRules(graph, options);
    for (size_t i = 0; i < rules.size(); ++i) {
        OutputRule& rule = rules[i];
        candidate.fitOutput(i, rule);
        if (rule.step == 0 && isQuantized) {
            rule.tolerance = options.tolerance.value_or(dequantizedTolerance);
            rule.isByChannel = false;
            trials.keepsToOrdinaryValues = true;
        }
    }
    SideBySide sides(progress, options.limits);
    if (!options.recorded.empty())
        return sides.compare(candidate, options.recorded, std::move(rules));

    std::vector<InputSpec> specs = inputSpecs(graph);
    for (size_t i = 0; i < specs.size(); ++i)
        candidate.fitInput(i, specs[i]);
    const RunnableDocument source(model);
    sides.load(source);
    return sides.compare(candidate, specs, std::move(rules), trials);
}

/// With the sizes that `other` fixes where `type` leaves them open.
ValueType narrowed(ValueType type, const ValueType& other) {
    if (!type.shape)
        type.shape = other.shape;
    for (size_t axis = 0; type.shape && other.shape && axis < std::min(type.shape->size(), other.shape->size());
         ++axis) {
        if (!(*type.shape)[axis].isKnown() && (*other.shape)[axis].isKnown())
            (*type.shape)[axis] = (*other.shape)[axis];
    }
    return type;
}

/// What lies between the numbers of a value that has one scale for all of them, or else 0.
double commonStepOf(const Graph& graph, ValueId id) {
    constexpr std::string_view movers[] = {"Flatten", "Identity", "Reshape", "Squeeze", "Transpose", "Unsqueeze"};
    if (const ElementType type = graph.values[id].type.element; isInteger(type) && elementBits(type) == 8)
        return 1;
    for (NodeId maker = graph.values[id].producer; maker != noId;) {
        const NodeView view{graph, graph.nodes[maker]};
        if (view.node.op == "DequantizeLinear") {
            const Tensor* scale = view.known(1);
            return scale && scale->count() == 1 && isFloating(scale->type()) ? std::abs(scale->doubles()[0]) : 0;
        }
        const bool moves = view.has(0) && std::ranges::count(movers, view.node.op) > 0;
        maker = moves && view.inputValue(0).producer < maker ? view.inputValue(0).producer : noId;
    }
    return 0;
}

/// A kernel on steps and its real form order their arithmetic differently.
std::vector<OutputRule> rewriteRules(const Graph& graph, const Graph& rewritten, const VerifyOptions& options) {
    std::vector<OutputRule> rules = outputRules(graph, options);
    if (std::ranges::count_if(rewritten.nodes, computesOnSteps) < std::ranges::count_if(graph.nodes, computesOnSteps)) {
        for (size_t i = 0; i < rules.size(); ++i) {
            rules[i].roundsTiesApart = true;
            rules[i].tieStep = commonStepOf(graph, graph.outputs[i]);
        }
    }
    return rules;
}

Verification compareWhole(const Document& model, const Document& rewritten, const VerifyOptions& options,
                          const Progress& progress) {
    const Graph& graph = model.working.main();
    const Graph& other = rewritten.working.main();
    SideBySide sides(progress, options.limits);
    if (!options.recorded.empty())
        return sides.compare(RunnableDocument(rewritten), options.recorded, rewriteRules(graph, other, options));

    std::vector<InputSpec> specs = inputSpecs(graph);
    markSettings(graph, specs);
    for (size_t i = 0; i < specs.size(); ++i)
        specs[i].type = narrowed(specs[i].type, other.values[other.inputs[i]].type);
    const RunnableDocument source(model);
    sides.load(source);
    using enum RunnableDocument::Fallback;
    return sides.compare(RunnableDocument(rewritten, source.wasFileRefused() ? Copy : None), specs,
                         rewriteRules(graph, other, options), trialOptions(model));
}

template <typename Compare>
Verification outcomeOf(Compare compare) {
    try {
        return compare();
    } catch (const Misfit& misfit) {
        return mismatch(misfit.message());
    } catch (const RunFailure& failure) {
        return notChecked(fill(Text::tr("the model could not be run: %1"), failure.message()));
    }
}

/// Not checked, unless the changed regions tell more than the whole did.
Verification compareRegions(const Document& model, const Document& rewritten, const VerifyOptions& options,
                            const Progress& progress) {
    const std::optional<ChangedRegions> regions = changedRegions(model, rewritten, progress);
    if (!regions)
        return {Outcome::Checked, Text::tr("checked, error 0, since every operation and weight is as it was")};
    Verification result =
        outcomeOf([&] { return compareWhole(regions->original, regions->rewritten, options, progress); });
    if (result.outcome == Outcome::Mismatch && !regions->readSameInputs)
        return {};
    if (result.outcome == Outcome::Checked)
        result.message = fill(Text::tr("%1, on the changed nodes alone; the others are as they were"), result.message);
    return result;
}

bool runsAsItIs(const Document& model, const VerifyOptions& options, const Progress& progress) {
    const std::optional<Document> plain = withOwnInputs(model, progress);
    return plain && !outcomeOf([&] { return compareWhole(*plain, *plain, options, progress); }).outputs.empty();
}

Verification compareRewrite(const Document& model, const Document& rewritten, const VerifyOptions& options,
                            const Progress& progress) {
    requireSamePortCounts(model.working.main(), rewritten.working.main().inputs.size(),
                          rewritten.working.main().outputs.size());
    // Then it is no help that the nodes are as they were.
    bool mayBeBrokenByOptions = false;
    Verification whole = outcomeOf([&] {
        try {
            return compareWhole(model, rewritten, options, progress);
        } catch (const NoTrialRuns& failure) {
            mayBeBrokenByOptions = !model.options.inputShapes.empty() || !model.options.inputValues.empty() ||
                                   !model.options.symbolSizes.empty();
            if (!mayBeBrokenByOptions || !runsAsItIs(model, options, progress))
                throw;
            return mismatch(fill(Text::tr("the model runs, but not with the shapes and values that were given: %1"),
                                 failure.message()));
        }
    });
    if (whole.outcome != Outcome::NotChecked || !options.recorded.empty() || mayBeBrokenByOptions)
        return whole;
    Verification parts = verifyChanges(model, rewritten, options, progress);
    return parts.outcome == Outcome::NotChecked ? whole : parts;
}

/// `result` has shown that a file computes what the model's translation does. This adds whether the model does.
Verification withTranslationChecked(const Document& model, const VerifyOptions& options, const Verification& result,
                                    const Progress& progress) {
    Verification own = options.verifyTranslation(model, options, progress);
    if (own.outcome == Outcome::Checked) {
        own.message = fill(Text::tr("%1, against the source in its own runtime"), own.message);
        own.outputs.resize(result.outputs.size());
        for (size_t i = 0; i < own.outputs.size(); ++i)
            own.outputs[i] = std::ranges::max(result.outputs[i], own.outputs[i], {}, &OutputError::error);
    } else if (own.outcome == Outcome::Mismatch) {
        own.message =
            fill(Text::tr("the source in its own runtime differs from its translation to ONNX: %1"), own.message);
    }
    return own;
}

/// What holds for every kind of comparison.
Verification concluded(const Document& model, const VerifyOptions& options, Verification result,
                       const Progress& progress) {
    const bool hasOwnRuntime = options.verifyTranslation && options.recorded.empty();
    if (hasOwnRuntime && result.outcome == Outcome::Checked)
        result = withTranslationChecked(model, options, result, progress);
    requireUnchangedFiles(model);
    result.isAgainstTranslation = model.source->format.needsTranslation && options.recorded.empty() && !hasOwnRuntime;
    if (result.outcome == Outcome::Checked && result.isAgainstTranslation)
        result.message =
            fill(Text::tr("%1, against the translation to ONNX; that translation is not checked"), result.message);
    return result;
}

} // namespace

TrialOptions trialOptions(const Document& model) {
    return {.isHalfPrecision = usesHalfFloats(model.working.main()),
            .isHeavy = model.totalCost.parameters > maxLightParameters ||
                       std::ssize(model.working.main().nodes) > maxLightNodes};
}

void requireUnchangedFiles(const Document& model) {
    for (const auto& file : model.source->files) {
        if (file->hasChanged())
            throw Error(Text::tr("%1 has changed since it was opened. Reload the model."), file->path());
    }
}

std::optional<Document> withOwnInputs(const Document& model, const Progress& progress) {
    const ModelOptions options{
        .outputs = model.options.outputs, .keepSymbolicBatch = true, .sideFiles = model.options.sideFiles};
    try {
        return rewrite::withOptions(model, options, progress);
    } catch (const Error&) {
        return std::nullopt;
    }
}

void requireSamePortCounts(const Graph& model, size_t inputs, size_t outputs) {
    if (inputs != model.inputs.size())
        throw Misfit(Text::tr("the number of inputs is %1, and the model has %2"), inputs, model.inputs.size());
    if (outputs != model.outputs.size())
        throw Misfit(Text::tr("the number of outputs is %1, and the model has %2"), outputs, model.outputs.size());
}

Verification verifyExport(const Document& model, const std::function<std::unique_ptr<RunnableExport>()>& makeRunnable,
                          const VerifyOptions& options, const Progress& progress) {
    return concluded(model, options,
                     outcomeOf([&] { return compareExport(model, *makeRunnable(), options, progress); }), progress);
}

Verification verifyBesideTranslation(const Document& model, const RunnableExport& own, const VerifyOptions& options,
                                     const Progress& progress) {
    return outcomeOf([&] { return compareExport(model, own, options, progress); });
}

Verification verifyChanges(const Document& model, const Document& rewritten, const VerifyOptions& options,
                           const Progress& progress) {
    return outcomeOf([&] { return compareRegions(model, rewritten, options, progress); });
}

Verification verifyRewrite(const Document& model, const Document& rewritten, const VerifyOptions& options,
                           const Progress& progress) {
    return concluded(model, options, outcomeOf([&] { return compareRewrite(model, rewritten, options, progress); }),
                     progress);
}

} // namespace opscope
