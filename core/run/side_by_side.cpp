#include "run/side_by_side.h"

#include "run/jitter.h"

#include <algorithm>

namespace opscope {
namespace {

/// Runs a step of the candidate that the source has done.
template <typename Step, typename Describe>
auto asSourceDoes(const Runnable& candidate, Step step, Describe describe) {
    try {
        return step();
    } catch (const RunFailure& failure) {
        if (!candidate.isResultItself())
            throw;
        throw Misfit("%1", describe(failure.message()));
    }
}

Tensors alignedWith(const Tensors& expected, const Runnable& candidate, Tensors results) {
    for (size_t i = 0; i < results.size(); ++i)
        results[i] = candidate.aligned(i, results[i], expected[i]);
    return results;
}

} // namespace

void SideBySide::setStage(const QString& stage, double fraction) {
    m_source.setStage(stage, fraction);
    m_candidate.setStage(stage, fraction);
}

void SideBySide::load(const Runnable& source) {
    setStage(Text::tr("Checking"), 0);
    m_source.load(source);
}

Verification SideBySide::compare(const Runnable& candidate, const std::vector<InputSpec>& inputs,
                                 std::vector<OutputRule> outputs, const TrialOptions& options) {
    asSourceDoes(
        candidate, [&] { m_candidate.load(candidate); },
        [](const QString& why) { return fill(Text::tr("the model loads, and the new one does not: %1"), why); });
    const std::vector<TrialInputs> planned = planTrials(m_source, inputs, options, m_progress);
    m_source.rewind();

    Comparison comparison(std::move(outputs));
    std::vector<TrialInputs> done;
    QString firstFailure;
    for (const TrialInputs& trial : planned) {
        setStage(Text::tr("Checking"), static_cast<double>(&trial - planned.data() + 1) / (std::ssize(planned) + 1));
        const Tensors values = testValues(inputs, trial);
        Tensors expected;
        try {
            expected = m_source.run(values);
        } catch (const RunTimeout&) {
            throw;
        } catch (const RunFailure& failure) {
            // These values are not the model's. Both start afresh, to go on drawing the same random numbers.
            firstFailure = firstFailure.isEmpty() ? failure.message() : firstFailure;
            m_source.rewind();
            m_candidate.rewind();
            continue;
        }
        const QString text = trialText(inputs, trial);
        const auto describe = [&](const QString& why) {
            return fill(Text::tr("the model runs, and the new one does not (inputs: %1): %2"), text, why);
        };
        const Tensors actual = alignedWith(expected, candidate,
                                           asSourceDoes(candidate, [&] { return m_candidate.run(values); }, describe));
        const bool isOrdinary = trial.kind == ValueKind::Ordinary || trial.kind == ValueKind::Positive;
        const bool isLarge = trial.kind == ValueKind::Large || trial.kind == ValueKind::Whole;
        comparison.add({text, isOrdinary, trial.sizes, isLarge ? largeValue : 1}, expected, actual);
        done.push_back(trial);
    }
    if (done.empty())
        throw NoTrialRuns("%1", firstFailure);
    measureNoise(comparison, m_source, m_candidate,
                 {[&](size_t trial) { return testValues(inputs, done[trial]); },
                  [](size_t, Tensors results) { return results; }, options.isHalfPrecision});
    return comparison.result();
}

Verification SideBySide::compare(const Runnable& candidate, const std::vector<Trial>& recordings,
                                 std::vector<OutputRule> outputs) {
    setStage(Text::tr("Checking"), 0);
    m_candidate.load(candidate);
    Comparison comparison(std::move(outputs));
    const auto aligned = [&](size_t trial, Tensors results) {
        return alignedWith(recordings[trial].outputs, candidate, std::move(results));
    };
    for (const Trial& recording : recordings)
        comparison.add({}, recording.outputs, aligned(comparison.trialCount(), m_candidate.run(recording.inputs)));
    // The source is not run, so its noise is taken to be the candidate's.
    measureNoise(comparison, m_candidate, m_source, {[&](size_t trial) { return recordings[trial].inputs; }, aligned});
    return comparison.result();
}

void SideBySide::measureNoise(Comparison& comparison, Runner& plain, Runner& twin, const Replay& replay) {
    const Runnable& runnable = plain.runnable();
    for (int round = 0; round < maxJitterRounds; ++round) {
        std::vector<double> excesses(comparison.trialCount());
        for (size_t trial = 0; trial < excesses.size(); ++trial)
            excesses[trial] = comparison.excess(trial);
        while (!excesses.empty() && excesses.back() <= 1)
            excesses.pop_back();
        if (excesses.empty() || !isWorthJittering(round, std::ranges::max(excesses)))
            return;

        setStage(Text::tr("Measuring the model's own rounding"), static_cast<double>(round) / maxJitterRounds);
        const Jitter jitter{round, replay.isHalfPrecision};
        plain.rewind();
        try {
            twin.load(runnable, {}, jittered(runnable.model(), jitter));
            for (size_t trial = 0; trial < excesses.size(); ++trial) {
                // Random numbers come out as they did only if every earlier trial draws its own.
                if (excesses[trial] <= 1 && !runnable.isRandom())
                    continue;
                Tensors values = replay.inputs(trial);
                const Tensors expected = replay.outputs(trial, plain.run(values));
                for (size_t i = 0; i < values.size(); ++i)
                    values[i] = jitteredInput(values[i], jitter, i);
                comparison.addNoise(trial, expected, replay.outputs(trial, twin.run(values)));
            }
        } catch (const RunFailure&) {
            return; // Without a measurement, the plain tolerance holds.
        }
    }
}

} // namespace opscope
