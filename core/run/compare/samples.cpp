#include "run/compare/samples.h"

#include "run/open_sizes.h"
#include "run/verifier.h"

#include <algorithm>

namespace opscope::compare {
namespace {

template <typename Step>
void onSide(size_t side, Step step) {
    try {
        step();
    } catch (const RunFailure& failure) {
        throw SideFailure(side, failure);
    }
}

bool isSameSetting(const TrialInputs& one, const TrialInputs& other) {
    return one.sizes == other.sizes && one.choice == other.choice;
}

} // namespace

Samples::Samples(const Sides& sides, Stores& stores, const PortPairs& inputs, const CompareOptions& options,
                 const Progress& progress)
    : m_sides(sides), m_stores(stores), m_inputs(inputs), m_options(options), m_progress(progress),
      m_trialOptions(trialOptions(sides[sideA].document)) {
    m_trialOptions.keepsToOrdinaryValues = std::ranges::any_of(
        sides, [&](const ComparedSide& side) { return side.isCoarse() && !m_trialOptions.isHalfPrecision; });
}

void Samples::runA(const Tensors& inputs) {
    const size_t count = areGenerated() ? m_trials.size() : m_options.sampleCount;
    for (ValueStore& store : m_stores)
        store.setStage(Text::tr("Comparing"), static_cast<double>(m_next) / static_cast<double>(count + 1));
    onSide(sideA, [&] { m_stores[sideA].fill(inputs, !m_options.isOutputsOnly); });
}

void Samples::runB(const Tensors& inputs) {
    onSide(sideB, [&] { m_stores[sideB].fill(inputsOfB(m_sides, m_inputs, inputs), !m_options.isOutputsOnly); });
}

void Samples::run(const Tensors& inputs) {
    const bool isLast = m_next == m_options.sampleCount;
    runA(inputs);
    if (isLast)
        m_stores[sideA].endRuns();
    runB(inputs);
    if (isLast)
        m_stores[sideB].endRuns();
}

void Samples::plan() {
    onSide(sideA, [&] { m_trials = planTrials(m_stores[sideA].runner(), m_specs, m_trialOptions, m_progress); });
}

void Samples::runFirst() {
    if (!areGenerated())
        return run(m_options.sample(m_next++));
    m_specs = sharedInputSpecs(m_sides, m_inputs);
    const auto generate = [&] {
        Tensors inputs;
        onSide(sideA, [&] { inputs = testValues(m_specs, m_last = m_first); });
        return inputs;
    };
    // The first guess is mostly right, and a search would cost a load and two runs more.
    constexpr size_t rankIfUnknown = 4;
    const OpenSizes open(m_specs, rankIfUnknown);
    m_first = {.sizes = open.shapes(open.firstChoices().front()), .isHalfPrecision = m_trialOptions.isHalfPrecision};
    Tensors inputs = generate();
    bool isGood = false;
    try {
        runA(inputs);
        isGood = std::ranges::any_of(m_sides[sideA].graph.outputs, [&](ValueId id) {
            return !m_stores[sideA].has(id) || m_stores[sideA].raw(id).count() > 0;
        });
    } catch (const SideFailure& failure) {
        if (failure.isTimeout || !m_stores[sideA].loads())
            throw;
    }
    if (!isGood) {
        plan();
        m_first = m_trials.front();
        inputs = generate();
        runA(inputs);
    }
    runB(inputs);
}

bool Samples::isWorthRunning(size_t index, bool needsPositive) const {
    const TrialInputs& trial = m_trials[index];
    if (trial == m_first)
        return false;
    if (!m_trialOptions.isHeavy || m_options.isKnownToDiffer)
        return true;
    // One trial tries both the other sizes and large values.
    if (!isSameSetting(trial, m_trials.front()))
        return index + 1 == m_trials.size() || !isSameSetting(trial, m_trials[index + 1]);
    return (trial.kind == ValueKind::Large && isSameSetting(trial, m_trials.back())) ||
           (trial.kind == ValueKind::Positive && needsPositive);
}

bool Samples::runNext(bool needsPositive) {
    if (!areGenerated()) {
        if (m_next == m_options.sampleCount)
            return false;
        run(m_options.sample(m_next++));
        return true;
    }
    if (m_trials.empty())
        plan();
    while (m_next < m_trials.size()) {
        if (!isWorthRunning(m_next++, needsPositive))
            continue;
        const Tensors inputs = testValues(m_specs, m_last = m_trials[m_next - 1]);
        try {
            runA(inputs);
        } catch (const SideFailure& failure) {
            if (failure.isTimeout)
                throw;
            continue;
        }
        runB(inputs);
        return true;
    }
    return false;
}

QString Samples::text() const {
    return areGenerated() ? trialText(m_specs, m_last) : fill(Text::tr("sample %1"), m_next);
}

} // namespace opscope::compare
