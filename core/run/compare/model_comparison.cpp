#include "run/compare/model_comparison.h"

#include "run/compare/as_written.h"
#include "run/compare/change_list.h"
#include "run/compare/faulty_part.h"
#include "run/compare/measurement.h"
#include "run/compare/output_figures.h"
#include "run/compare/verdict_text.h"
#include "run/verifier.h"

#include <algorithm>

namespace opscope {
namespace compare {
namespace {

/// Two quantized models with more faults than this were quantized apart, and none of the faults is the first.
constexpr int64_t maxSingleFaults = 8;

std::vector<ValuePair> outputPairsOf(const Sides& sides, const Stores& stores, const CompareOptions& options,
                                     const PortPairs& outputs) {
    std::vector<ValuePair> pairs;
    pairs.reserve(outputs.pairs.size());
    for (const PortPair& port : outputs.pairs)
        pairs.push_back({.a = port.values[sideA],
                         .b = port.values[sideB],
                         .alignment = outputAlignment(sides, stores, options, port)});
    return pairs;
}

/// Starts with the first sample in the stores.
class Comparer {
public:
    Comparer(const Sides& sides, Stores& stores, const PortPairs& inputs, Samples& samples,
             const CompareOptions& options, const Progress& progress)
        : m_sides(sides), m_stores(stores), m_inputs(inputs), m_samples(samples), m_options(options),
          m_progress(progress), m_pairing(pairValues(sides, inputs, &stores, options, progress)),
          m_outputs(pairOutputs(sides, options, [&](ValueId b) { return m_pairing.imageOf(sides, b); })),
          m_outputPairs(outputPairsOf(sides, stores, options, m_outputs)),
          m_differences(nodeDifferences(sides, m_pairing, progress)) {
        for (const ValuePair& pair : m_outputPairs)
            addOutputPair(m_pairing, sides, {pair.a, pair.b}, pair.alignment);
        m_measurement.emplace(sides, stores, m_pairing, m_differences, progress, options.limits);
    }

    ModelComparison run() && {
        QString failure;
        try {
            measureAll();
        } catch (const SideFailure& cause) {
            failure = fill(Text::tr("%1 could not be run (inputs: %2): %3."), sideName(cause.side), m_samples.text(),
                           cause.message());
            if (cause.side == sideA && !m_samples.areGenerated())
                throw Error("%1", failure);
            m_failsAlone = cause.side == sideB && !cause.isTimeout;
        }
        m_result.changes = listChanges(m_sides, m_inputs, m_outputs, m_pairing, m_differences);
        m_result.pairedNodes = listPairedNodes(m_sides, m_pairing);
        m_result.outputs = m_outputFigures->outputs();
        listValues();
        conclude(failure);
        return std::move(m_result);
    }

private:
    const Region& regionOf(PairId id) const { return m_measurement->regions()[id]; }

    template <typename Holds>
    std::vector<PairId> pairsWhere(Holds holds) const {
        std::vector<PairId> ids;
        for (PairId id = 0; id < std::ssize(m_figures); ++id) {
            if (!m_pairing.pairs[id].isDropped && holds(id))
                ids.push_back(id);
        }
        return ids;
    }

    std::vector<PairId> unjudged() const {
        return pairsWhere([&](PairId id) { return !regionOf(id).isTwin && !m_figures[id].wasJudged; });
    }

    /// Whether the fingerprints have shown it for all inputs.
    bool isSameAsWritten() const {
        return pairsWhere([&](PairId id) {
                   return !regionOf(id).isTwin && m_pairing.pairs[id].basis != ValuePair::Basis::Input;
               })
            .empty();
    }

    void measureAll() {
        keep(m_measurement->measure(m_samples.areGenerated()), true);
        if (!m_first)
            lookBeyondNodes();
        while (!m_samples.areGenerated() && m_samples.runNext(false))
            keep(m_measurement->measure(false), false);
        // Other kinds of values only look for a fault. The figures stay those of ordinary ones unless they find it.
        while (m_samples.areGenerated() && !m_first && !isSameAsWritten() && m_samples.runNext(!unjudged().empty())) {
            const std::vector<PairFigures> figures = m_measurement->measure(true);
            if (std::ranges::any_of(figures, &PairFigures::isAtFault)) {
                keep(figures, true);
                continue;
            }
            for (size_t id = 0; id < figures.size(); ++id) {
                if (!m_figures[id].wasJudged && figures[id].wasJudged)
                    m_figures[id] = figures[id];
            }
            if (m_options.isKnownToDiffer)
                noteFurthest(figures);
        }
    }

    void keep(const std::vector<PairFigures>& figures, bool startsAnew) {
        if (startsAnew) {
            m_figures.assign(figures.size(), {});
            m_outputFigures.emplace(m_sides, m_outputs, m_outputPairs);
            m_result.sampleCount = 0;
        }
        for (size_t id = 0; id < figures.size(); ++id)
            m_figures[id].add(figures[id]);
        m_outputFigures->add(m_stores);
        ++m_result.sampleCount;
        noteFurthest(figures);

        const std::vector<PairId> faults = pairsWhere([&](PairId id) { return m_figures[id].isAtFault; });
        const Both<bool> isCoarse = {m_sides[sideA].isCoarse(), m_sides[sideB].isCoarse()};
        m_result.isLossy =
            isCoarse[sideA] != isCoarse[sideB] || (isCoarse[sideB] && std::ssize(faults) > maxSingleFaults);
        if (faults.empty())
            m_first.reset();
        else
            name(m_result.isLossy ? mostLosing(faults) : faults.front());
    }

    void noteFurthest(const std::vector<PairFigures>& figures) {
        for (const PairId id : pairsWhere([&](PairId id) { return figures[id].wasJudged; })) {
            if (figures[id].own.error() > m_furthest.first)
                m_furthest = {figures[id].own.error(), id};
        }
    }

    PairId mostLosing(const std::vector<PairId>& faults) const {
        // A node that ruins its result hides its gains, and those after it are then fed wrongly. So the first counts.
        constexpr double ruinous = 0.5;
        const auto hasGains = [&](PairId input) { return !m_pairing.pairs[input].alignment.gains.empty(); };
        const auto lossOf = [&](PairId id) {
            const double loss = m_figures[id].own.relativeNoise();
            return std::ranges::any_of(regionOf(id).inputs, hasGains) ? std::min(loss, ruinous) : loss;
        };
        PairId worst = *std::ranges::max_element(faults, {}, lossOf);
        // An operator that takes steps can only be fed A's values rounded to them, and so shows that loss again.
        constexpr double repeatedShare = 0.3;
        for (bool hasMoved = true; std::exchange(hasMoved, false);) {
            for (const PairId input : regionOf(worst).inputs) {
                const ValueId b = m_pairing.pairs[input].b;
                const bool isFedRounded =
                    m_sides[sideB].gridOf(b) && std::ranges::any_of(regionOf(worst).nodes[sideB], [&](NodeId id) {
                        const Node& node = m_sides[sideB].graph.nodes[id];
                        return !m_sides[sideB].isAlias(node) && std::ranges::count(node.inputs, b) > 0;
                    });
                if (isFedRounded && m_figures[input].isAtFault && lossOf(input) > repeatedShare * lossOf(worst) &&
                    m_figures[input].own.sqnr() < repeatedLossSqnr) {
                    worst = input;
                    hasMoved = true;
                    break;
                }
            }
        }
        return worst;
    }

    /// While the sample that shows it is in the stores.
    void name(PairId id) {
        if (std::exchange(m_first, id) == id)
            return;
        m_inputsText = m_samples.text();
        m_result.part = faultyPartOf(m_sides, m_stores, m_pairing, m_measurement->probe(), m_pairing.pairs[id]);
    }

    /// For what no node shows on this sample: a branch that it did not take, and small errors that add up.
    void lookBeyondNodes() {
        for (const PairId id : pairsWhere([&](PairId id) { return !regionOf(id).isTwin; })) {
            for (const NodeId node : regionOf(id).nodes[sideB]) {
                const Counterpart& other = m_pairing.counterparts[node];
                if (m_sides[sideB].graph.nodes[node].is("If") && !other.isTwin && other.node != noId &&
                    m_sides[sideA].graph.nodes[other.node].is("If") &&
                    branchesDiffer(m_sides, m_stores, {other.node, node}, m_progress, m_options.limits)) {
                    m_figures[id].isAtFault = true;
                    return name(id);
                }
            }
        }
        const bool isQuantized = m_sides[sideA].isCoarse() && !m_sides[sideA].usesHalfFloats();
        if (m_furthest.second != noId && !isQuantized && unjudged().empty() &&
            m_outputFigures->exceedTolerance(m_stores, m_progress, m_options.limits)) {
            m_figures[m_furthest.second].isAtFault = true;
            name(m_furthest.second);
        }
    }

    Both<NodeRef> nodesOf(PairId id) const {
        const ValuePair& pair = m_pairing.pairs[id];
        Both<NodeId> nodes = {m_sides[sideA].graph.values[pair.a].producer,
                              m_sides[sideB].graph.values[pair.b].producer};
        if (id == m_first || (!regionOf(id).isTwin && pair.basis != ValuePair::Basis::Input))
            nodes = suspectsOf(m_sides, m_pairing, m_differences, pair, regionOf(id));
        return {m_sides[sideA].sourceOf(nodes[sideA]), m_sides[sideB].sourceOf(nodes[sideB])};
    }

    ComparedValue valueOf(PairId id) const {
        const Region& region = regionOf(id);
        const PairFigures& figures = m_figures[id];
        ComparedValue value{.nodes = nodesOf(id),
                            .depth = region.depth,
                            .total = figures.total,
                            .own = figures.own,
                            .isAtFault = figures.isAtFault};
        const Both<ValueId> ids = {m_pairing.pairs[id].a, m_pairing.pairs[id].b};
        for (const size_t side : {sideA, sideB}) {
            const ValueId shown = m_sides[side].shownAs(ids[side]);
            value.names[side] = m_sides[side].nameOf(shown);
            value.values[side] = m_sides[side].sourceValueOf(shown);
            for (const NodeId node : region.nodes[side]) {
                const NodeRef source = m_sides[side].sourceOf(node);
                if (source.isValid() && (value.regions[side].empty() || value.regions[side].back() != source))
                    value.regions[side].push_back(source);
            }
        }
        for (const PairId input : region.inputs) {
            if (m_figures[input].total.relativeNoise() >= value.inherited.relativeNoise())
                value.inherited = m_figures[input].total;
        }
        return value;
    }

    void listValues() {
        // One side was not finite where the other was, whatever was tried.
        for (const PairId id : m_first ? std::vector<PairId>() : unjudged()) {
            m_figures[id].isAtFault = m_figures[id].total.isBroken;
            m_first = m_first || !m_figures[id].isAtFault ? m_first : id;
        }
        if (!m_first && m_options.isKnownToDiffer && m_furthest.second != noId)
            m_first = m_furthest.second;
        for (const PairId id : pairsWhere([](PairId) { return true; })) {
            if (id == m_first)
                m_result.first = nodesOf(id);
            if (!m_figures[id].wasSeen)
                continue;
            if (id == m_first)
                m_result.firstValue = m_result.values.size();
            m_result.values.push_back(valueOf(id));
        }
    }

    void conclude(const QString& failure) {
        using enum ModelComparison::Outcome;
        if (const QString& cause = m_measurement->probeFailure(); !cause.isEmpty())
            m_result.notes << fill(Text::tr("Some nodes of B could not be run alone, so their own error is taken to "
                                            "be all of their error: %1."),
                                   cause);
        const bool haveSamePorts = m_outputs.unpaired[sideA].empty() && m_outputs.unpaired[sideB].empty();
        const std::vector<PairId> open = unjudged();
        if (m_first || m_failsAlone || !haveSamePorts) {
            if (!m_first && m_failsAlone)
                m_result.first = firstChangeOf(m_result.changes, m_sides);
            if (m_result.first && !(*m_result.first)[sideA].isValid() && !(*m_result.first)[sideB].isValid())
                m_result.first.reset();
            m_result.outcome = Different;
            m_result.message =
                differenceText(m_sides, m_result, m_inputsText.isEmpty() ? m_samples.text() : m_inputsText);
            if (!haveSamePorts)
                m_result.message += ' ' + Text::tr("One has outputs that the other lacks.");
        } else if (!failure.isEmpty() || !open.empty()) {
            m_result.message = Text::tr("Whether the models are the same is not known.");
            if (!open.empty())
                m_result.message += ' ' + fill(Text::tr("They compute `%1` in different ways, and it held no finite "
                                                        "numbers for any inputs that were tried."),
                                               m_sides[sideA].nameOf(m_pairing.pairs[open.front()].a));
        } else {
            m_result.outcome = Same;
            m_result.message =
                isSameAsWritten() ? Text::tr("The models are the same: they have the same operations and weights.")
                                  : Text::tr("The models are the same: no node is off by more than rounding explains.");
        }
        if (!failure.isEmpty())
            m_result.message += ' ' + failure;
    }

    /// Below it, a loss is no longer that of ordinary rounding.
    static constexpr double repeatedLossSqnr = 20;

    const Sides& m_sides;
    Stores& m_stores;
    const PortPairs& m_inputs;
    Samples& m_samples;
    const CompareOptions& m_options;
    Progress m_progress;
    Pairing m_pairing;
    PortPairs m_outputs;
    std::vector<ValuePair> m_outputPairs;
    NodeDifferences m_differences;
    std::optional<Measurement> m_measurement;

    std::vector<PairFigures> m_figures;
    std::optional<OutputFigures> m_outputFigures;
    std::optional<PairId> m_first;
    QString m_inputsText;                             ///< Of the sample that showed `m_first`.
    std::pair<double, PairId> m_furthest = {0, noId}; ///< The largest own error in any sample.
    bool m_failsAlone = false;                        ///< B did not run on a sample on which A did.
    ModelComparison m_result;
};

ModelComparison compareOutputs(const Sides& sides, Stores& stores, Samples& samples, const CompareOptions& options,
                               const Progress& progress) {
    const PortPairs outputs = pairOutputs(sides, options, [](ValueId) { return noId; });
    OutputFigures figures(sides, outputs, outputPairsOf(sides, stores, options, outputs));
    ModelComparison result{.message = Text::tr("Only the outputs were compared."),
                           .isLossy = sides[sideA].isCoarse() != sides[sideB].isCoarse()};
    do {
        progress.throwIfCancelled();
        figures.add(stores);
        ++result.sampleCount;
    } while (!samples.areGenerated() && samples.runNext(false));
    result.outputs = figures.outputs();
    return result;
}

ModelComparison compareSides(Sides& sides, const CompareOptions& options, const Progress& progress) {
    const PortPairs inputs = pairInputs(sides, options);
    if (!inputs.areComplete())
        return compareAsWritten(sides, inputs, std::nullopt, options, progress);
    // An app gives both the same integers, whatever each takes them to mean.
    for (const PortPair& port : inputs.pairs) {
        const auto typeOf = [&](size_t side) { return sides[side].graph.values[port.values[side]].type.element; };
        for (size_t side = 0; side < sides.size() && typeOf(sideA) == typeOf(sideB); ++side)
            sides[side].forgetGrid(port.values[side]);
    }
    Stores stores = {ValueStore(sides[sideA], options, progress), ValueStore(sides[sideB], options, progress)};
    Samples samples(sides, stores, inputs, options, progress);
    try {
        samples.runFirst();
    } catch (const SideFailure& failure) {
        return compareAsWritten(sides, inputs, FailedRun{failure, stores[failure.side].loads()}, options, progress);
    }
    return options.isOutputsOnly ? compareOutputs(sides, stores, samples, options, progress)
                                 : Comparer(sides, stores, inputs, samples, options, progress).run();
}

} // namespace
} // namespace compare

ModelComparison compareModels(const Document& a, const Document& b, const CompareOptions& options,
                              const Progress& progress) {
    progress.report(Text::tr("Comparing"));
    compare::Sides sides = {compare::ComparedSide(a, options), compare::ComparedSide(b, options)};
    ModelComparison result = compare::compareSides(sides, options, progress);
    requireUnchangedFiles(a);
    requireUnchangedFiles(b);
    return result;
}

} // namespace opscope
