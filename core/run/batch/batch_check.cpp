#include "run/batch/batch_check.h"

#include "ir/tensor_moves.h"
#include "run/input_specs.h"
#include "run/runnable_document.h"

#include <algorithm>

namespace opscope {
namespace {

/// A larger batch repeats the samples of so many runs.
constexpr int64_t maxDistinctRuns = 3;

/// `count` samples, from runs of `size` each. A port without a batch is as in the first run.
Tensors joinedRuns(const std::vector<Tensors>& runs, const Dims& axes, int64_t size, int64_t count) {
    Tensors joined = runs.front();
    for (size_t port = 0; port < joined.size(); ++port) {
        const int64_t axis = axes[port];
        if (axis < 0 || axis >= std::ssize(joined[port].dims()))
            continue;
        Tensors parts;
        for (int64_t run = 0; run * size < count; ++run) {
            parts.push_back(runs[run % runs.size()][port]);
            if (parts.back().dims() != parts.front().dims())
                throw RunFailure(Text::tr("the shape of an output depends on the data"));
        }
        const int64_t length = parts.front().dims()[axis] / size * count;
        joined[port] = sliced(concatenated(std::move(parts), axis), axis, 0, length).loaded();
    }
    return joined;
}

std::vector<Trial> recordRuns(const Document& model, const Graph& rebatched, const rewrite::BatchChange& change,
                              int64_t count, const VerifyOptions& options, const Progress& progress) {
    const Graph& graph = model.working.main();
    std::vector<InputSpec> specs = inputSpecs(graph);
    markSettings(graph, specs);
    for (size_t i = 0; i < specs.size(); ++i) {
        specs[i].type.shape = rebatched.values[rebatched.inputs.at(i)].type.shape; // It may fix more sizes.
        if (change.inputAxes[i] >= 0)
            specs[i].type.shape->at(change.inputAxes[i]) = {change.oldSize};
    }
    const RunnableDocument source(model);
    if (source.isRandom())
        throw RunFailure(Text::tr("it draws random numbers"));
    Runner runner(progress, options.limits);
    runner.setStage(Text::tr("Checking the batch"), 0);
    // The file itself takes no sample if it declares a batch of 0.
    const auto isEmpty = [&](ValueId input) {
        return elementCount(graph.values[input].type.dims().value_or(Dims())) == 0;
    };
    runner.load(source, {}, std::ranges::any_of(graph.inputs, isEmpty) ? std::optional(source.model()) : std::nullopt);
    TrialOptions wanted = trialOptions(model);
    wanted.wantsOneSetting = true;
    TrialInputs setting = planTrials(runner, specs, wanted, progress).front();

    std::vector<Trial> trials;
    for (const ValueKind kind : {ValueKind::Ordinary, ValueKind::Positive}) {
        setting.kind = kind;
        std::vector<Tensors> inputs;
        std::vector<Tensors> outputs;
        for (int64_t run = 0; run < maxDistinctRuns && run * change.oldSize < count; ++run) {
            ++setting.seed;
            inputs.push_back(testValues(specs, setting));
            for (size_t i = 0; i < specs.size(); ++i)
                inputs.back()[i] = (change.inputAxes[i] < 0 ? inputs.front() : inputs.back())[i];
            outputs.push_back(runner.run(inputs.back()));
        }
        trials.push_back({joinedRuns(inputs, change.inputAxes, change.oldSize, count),
                          joinedRuns(outputs, change.outputAxes, change.oldSize, count)});
    }
    return trials;
}

} // namespace

Verification verifyBatch(const Document& model, const Document& rebatched, const rewrite::BatchChange& change,
                         const VerifyOptions& options, const Progress& progress) {
    const Graph& graph = model.working.main();
    const int64_t count = change.newSize.isKnown() ? change.newSize.size : (change.oldSize == 3 ? 5 : 3);
    std::vector<Trial> trials;
    try {
        requireSamePortCounts(graph, change.inputAxes.size(), change.outputAxes.size());
        trials = recordRuns(model, rebatched.working.main(), change, count, options, progress);
    } catch (const RunFailure& failure) {
        return notChecked(fill(Text::tr("the model could not be run: %1"), failure.message()));
    }
    const double usual = trialOptions(model).isHalfPrecision ? halfFloatTolerance : defaultTolerance;
    std::vector<OutputRule> rules;
    rules.reserve(graph.outputs.size());
    for (size_t i = 0; i < graph.outputs.size(); ++i)
        rules.push_back({.name = graph.values[graph.outputs[i]].name,
                         .mustRespond = change.outputAxes[i] >= 0,
                         .tolerance = options.tolerance.value_or(usual),
                         .isByChannel = !options.tolerance,
                         .isGiven = options.tolerance.has_value()});
    Verification result;
    try {
        const RunnableDocument candidate(rebatched, RunnableDocument::Fallback::None);
        result = SideBySide(progress, options.limits).compare(candidate, trials, std::move(rules));
    } catch (const RunTimeout& timeout) {
        result = notChecked(timeout.message());
    } catch (const RunFailure& failure) {
        result = mismatch(fill(Text::tr("the model runs, and the new one does not: %1"), failure.message()));
    }
    requireUnchangedFiles(model);
    result.message = fill(Text::tr("%1 (a batch of %2 against runs of %3)"), result.message, count, change.oldSize);
    return result;
}

} // namespace opscope
