// Running two models on the same inputs, and measuring the rounding noise if they lie further apart than expected.
#pragma once

#include "run/comparison.h"
#include "run/trials.h"

namespace opscope {

/// Tensors in the order and the layout of the model's inputs and outputs.
struct Trial {
    Tensors inputs;
    Tensors outputs;
};

/// The candidate does not load or run where the source does, or its ports do not line up with the source's.
class Misfit : public Error {
public:
    using Error::Error;
};

/// The source loads, and fails on all inputs that were tried.
class NoTrialRuns : public RunFailure {
public:
    using RunFailure::RunFailure;
};

/// Its functions throw Misfit, Cancelled, Error for weights that cannot be read, or RunFailure if nothing could be
/// compared.
class SideBySide {
public:
    SideBySide(const Progress& progress, WorkerLimits limits)
        : m_progress(progress), m_source(progress, limits), m_candidate(progress, limits) {}

    /// Loads the source, so that the caller can learn how that went before it makes the candidate.
    void load(const Runnable& source);
    /// After `load`. The tensors of one trial at a time are in memory.
    Verification compare(const Runnable& candidate, const std::vector<InputSpec>& inputs,
                         std::vector<OutputRule> outputs, const TrialOptions& options);
    Verification compare(const Runnable& candidate, const std::vector<Trial>& recordings,
                         std::vector<OutputRule> outputs);

private:
    /// How to get a trial's inputs again, and what the outputs of the model that measures the noise stand for.
    struct Replay {
        std::function<Tensors(size_t trial)> inputs;
        std::function<Tensors(size_t trial, Tensors results)> outputs;
        bool isHalfPrecision = false;
    };

    void measureNoise(Comparison& comparison, Runner& plain, Runner& twin, const Replay& replay);
    void setStage(const QString& stage, double fraction);

    Progress m_progress;
    Runner m_source;
    Runner m_candidate;
};

} // namespace opscope
