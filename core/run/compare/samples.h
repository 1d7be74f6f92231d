// The inputs that two compared models are run on: the user's samples, or generated ones.
#pragma once

#include "run/compare/port_pairs.h"
#include "run/compare/value_store.h"
#include "run/trials.h"

namespace opscope::compare {

/// One of the two models did not load or run.
class SideFailure : public RunFailure {
public:
    SideFailure(size_t failed, const RunFailure& cause)
        : RunFailure(cause), side(failed), isTimeout(dynamic_cast<const RunTimeout*>(&cause) != nullptr) {}

    size_t side;
    bool isTimeout;
};

/// Its functions fill both stores, A's first, and throw SideFailure.
class Samples {
public:
    Samples(const Sides& sides, Stores& stores, const PortPairs& inputs, const CompareOptions& options,
            const Progress& progress);

    bool areGenerated() const { return m_options.sampleCount == 0; }
    /// Generated inputs are ordinary values, at sizes at which A runs.
    void runFirst();
    /// False after the last. Generated inputs are of other kinds and sizes, and those that A refuses are left out. A
    /// heavy model gets fewer, and positive values only if it `needsPositive`.
    bool runNext(bool needsPositive);
    /// Names the last sample, for people.
    QString text() const;

private:
    void run(const Tensors& inputs);
    void runA(const Tensors& inputs);
    void runB(const Tensors& inputs);
    void plan();
    bool isWorthRunning(size_t index, bool needsPositive) const;

    const Sides& m_sides;
    Stores& m_stores;
    const PortPairs& m_inputs;
    const CompareOptions& m_options;
    Progress m_progress;
    std::vector<InputSpec> m_specs;
    TrialOptions m_trialOptions;
    std::vector<TrialInputs> m_trials; ///< Empty until they are needed.
    TrialInputs m_first;
    TrialInputs m_last;
    size_t m_next = 0;
};

} // namespace opscope::compare
