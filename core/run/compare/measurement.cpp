#include "run/compare/measurement.h"

#include "run/compare/equalized.h"
#include "run/compare/node_kinds.h"

#include <algorithm>
#include <cmath>

namespace opscope::compare {
namespace {

/// Of each channel. Tighter than for a whole model, since the rounding of a few nodes is less.
constexpr double nodeTolerance = 3e-5;
/// So much of a value's largest number is allowed in any channel, as a share of the tolerance.
constexpr double floorShare = 0.1;
/// Beyond it, a value's largest numbers are a mask's, and say nothing of the others.
constexpr double maxUsualMagnitude = 300;
/// A node that does so much worse on A's values than on B's own was fed something that it does not mean.
constexpr double healingFactor = 1.5;
constexpr int maxDroppingRounds = 4;

bool isFinite(const Tensor& tensor) {
    const Tensor loaded = tensor.loaded();
    return differenceOf(loaded, loaded).isExpectedFinite;
}

double toleranceOf(const Sides& sides) {
    return sides[sideA].usesHalfFloats() ? halfFloatTolerance : nodeTolerance;
}

} // namespace

void PairFigures::add(const PairFigures& other) {
    total.add(other.total);
    own.add(other.own);
    isAtFault = isAtFault || other.isAtFault;
    wasSeen = wasSeen || other.wasSeen;
    wasJudged = wasJudged || other.wasJudged;
}

Measurement::Measurement(const Sides& sides, const Stores& stores, Pairing& pairing, const NodeDifferences& differences,
                         const Progress& progress, WorkerLimits limits)
    : m_sides(sides), m_stores(stores), m_pairing(pairing), m_differences(differences), m_progress(progress),
      m_regions(regionsOf(sides, pairing)), m_probe(sides, pairing, stores, progress, limits),
      m_noiseProbe(sides, pairing, stores, progress, limits), m_wasAtFault(pairing.pairs.size()) {}

void Measurement::measureTotal(PairId id) {
    m_progress.throwIfCancelled();
    const ValuePair& pair = m_pairing.pairs[id];
    PairFigures& figures = m_seen[id].figures = {};
    if (pair.isDropped || !m_stores[sideA].has(pair.a) || !m_stores[sideB].has(pair.b))
        return;
    const Tensor expected = expectedOf(m_sides, m_stores, pair).loaded();
    const Tensor& ofB = m_stores[sideB].raw(pair.b);
    figures.total = pair.alignment.fits(m_stores[sideA].dimsOf(pair.a), ofB.dims())
                        ? deviationOf(expected, actualOf(m_sides, m_stores, pair, ofB))
                        : Deviation{.isBroken = true};
    const bool mayBeNaN = figures.total.isBroken ? m_isGenerated && expected.count() == ofB.count()
                                                 : figures.total.signal == 0 && figures.total.gap == 0;
    figures.wasSeen = true;
    figures.wasJudged = !mayBeNaN || m_regions[id].isTwin || isFinite(expected);
}

bool Measurement::hasOtherSteps(const ValuePair& pair) const {
    const std::optional<QuantParams>& one = m_sides[sideA].gridOf(pair.a);
    const std::optional<QuantParams>& other = m_sides[sideB].gridOf(pair.b);
    return one && other && std::abs(one->scale - other->scale) > defaultTolerance * one->scale;
}

Comparison Measurement::judge(PairId id, const Deviation& deviation, const Tensor& ofB) const {
    const ValuePair& pair = m_pairing.pairs[id];
    OutputRule rule{.mustRespond = false, .tolerance = toleranceOf(m_sides)};
    // A tie may round either way.
    const Node* producer = m_sides[sideA].producerOf(pair.a);
    if (const auto& grid = m_sides[sideA].gridOf(pair.a); grid && m_sides[sideB].gridOf(pair.b) && !hasOtherSteps(pair))
        rule.step = grid->scale;
    else if (producer && producer->is("DynamicQuantizeLinear") && isInteger(ofB.type()))
        rule.step = 1;
    rule.steps = rule.step > 0 ? 1 : 0;
    const double magnitude = isFloating(ofB.type()) ? floorShare * rule.tolerance / roundingFloor *
                                                          std::clamp(deviation.peak, 1.0, maxUsualMagnitude)
                                                    : 1;
    Comparison comparison({rule});
    comparison.add({.magnitude = magnitude}, {expectedOf(m_sides, m_stores, pair).loaded()},
                   {actualOf(m_sides, m_stores, pair, ofB).loaded()});
    return comparison;
}

bool Measurement::isOff(PairId id, const Deviation& deviation, const Tensor& ofB) const {
    const ValuePair& pair = m_pairing.pairs[id];
    const double tolerance = toleranceOf(m_sides);
    if (deviation.isBroken)
        return true;
    if (deviation.gap <= floorShare * tolerance * std::min(deviation.peak, maxUsualMagnitude))
        return false;
    const bool mayBeTie = isInteger(m_stores[sideA].raw(pair.a).type());
    return (deviation.error() > tolerance && !mayBeTie) || judge(id, deviation, ofB).excess(0) > 1;
}

void Measurement::measureOwn() {
    std::vector<PairId> probed;
    for (PairId id = 0; id < std::ssize(m_seen); ++id) {
        const ValuePair& pair = m_pairing.pairs[id];
        const Region& region = m_regions[id];
        Seen& seen = m_seen[id];
        seen.isProbed = seen.isOff = false;
        seen.figures.own = seen.figures.total;
        if (pair.isDropped || region.isTwin || !seen.figures.wasJudged) {
            const Deviation& total = seen.figures.total;
            if (region.isTwin)
                seen.figures.own = {.peak = total.peak, .signal = total.signal, .energy = total.signal};
            continue;
        }
        seen.isOff = isOff(id, seen.figures.total, m_stores[sideB].raw(pair.b));
        const bool inheritsNothing = region.hasAllInputs && std::ranges::all_of(region.inputs, [&](PairId input) {
                                         return m_seen[input].figures.total.isZero();
                                     });
        const bool mayHeal = std::ranges::any_of(region.inputs, [&](PairId input) {
            const Deviation& before = m_seen[input].figures.total;
            return before.error() > toleranceOf(m_sides) &&
                   before.relativeNoise() > healingFactor * seen.figures.total.relativeNoise();
        });
        const Value& value = m_sides[sideB].graph.values[pair.b];
        if ((seen.isOff || mayHeal) && !inheritsNothing && value.producer != noId && !value.constant)
            probed.push_back(id);
    }
    try {
        m_probe.run(probed, std::nullopt, [&](PairId id, const Tensor& ofB) {
            const ValuePair& pair = m_pairing.pairs[id];
            Seen& seen = m_seen[id];
            seen.isProbed = true;
            const bool fits = pair.alignment.fits(m_stores[sideA].dimsOf(pair.a), ofB.dims());
            seen.figures.own =
                fits ? deviationOf(expectedOf(m_sides, m_stores, pair), actualOf(m_sides, m_stores, pair, ofB))
                     : Deviation{.isBroken = true};
            seen.isOff = isOff(id, seen.figures.own, ofB);
        });
    } catch (const RunFailure& failure) {
        m_probeFailure = failure.message();
    }
}

/// The inputs of `healer` that lie far off did not mean what A's do. Where one model is quantized they may be
/// equalised.
bool Measurement::refute(PairId healer) {
    const double bound = healingFactor * m_seen[healer].figures.total.relativeNoise();
    const bool isLossy = m_sides[sideA].isCoarse() || m_sides[sideB].isCoarse();
    bool hasChanged = false;
    std::vector<std::pair<PairId, bool>> pending; // With whether `healer` reads it.
    for (const PairId input : m_regions[healer].inputs)
        pending.emplace_back(input, true);
    while (!pending.empty()) {
        const auto [id, isRead] = pending.back();
        pending.pop_back();
        ValuePair& pair = m_pairing.pairs[id];
        const Deviation total = m_seen[id].figures.total;
        if (pair.isDropped || pair.isOutput || pair.basis == ValuePair::Basis::Input ||
            total.relativeNoise() <= bound || total.error() <= floorShare * toleranceOf(m_sides))
            continue;
        if (isLossy && pair.alignment.gains.empty() &&
            fitGains(pair.alignment, m_stores[sideA].real(pair.a), m_stores[sideB].real(pair.b)))
            measureTotal(id);
        else if (isRead || !isLossy)
            pair.isDropped = true;
        else
            continue;
        hasChanged = true;
        for (const PairId input : m_regions[id].inputs)
            pending.emplace_back(input, false);
    }
    return hasChanged;
}

/// Whether the pair stands on its node's place, or on weights that both models have there. Numbers under another shape
/// may well be reshaped next.
bool Measurement::isFirm(PairId id) const {
    const ValuePair& pair = m_pairing.pairs[id];
    // A converter cuts and joins values in steps of its own.
    const auto formatOf = [&](size_t side) { return m_sides[side].document.source->format; };
    if ((formatOf(sideA).needsTranslation || formatOf(sideB).needsTranslation) &&
        formatOf(sideA).name != formatOf(sideB).name && m_seen[id].figures.total.isBroken)
        return false;
    if (pair.basis == ValuePair::Basis::Place)
        return m_stores[sideA].dimsOf(pair.a) == m_stores[sideB].dimsOf(pair.b) ||
               m_stores[sideA].raw(pair.a).count() != m_stores[sideB].raw(pair.b).count();
    // A converter may name a layer after its first node, and fuse into it the clamp that is still to come in B.
    const auto clampsInA = [&](NodeId node) { return isClamp(m_sides[sideA].graph.nodes[node]); };
    if (const Node* next = m_sides[sideB].soleReaderOf(pair.b);
        next && isClamp(*next) && std::ranges::any_of(m_regions[id].nodes[sideA], clampsInA))
        return false;
    const Graph& graph = m_sides[sideB].graph;
    return !m_seen[id].figures.total.isBroken && std::ranges::any_of(m_regions[id].nodes[sideB], [&](NodeId node) {
        const std::string_view family = familyOf(graph.nodes[node]);
        return m_differences.contains(node) && (family == "Conv" || family == "MatMul") &&
               weightOf(graph, graph.nodes[node]) != noId;
    });
}

/// Whether it is one layer on each side, with other weights, and further off than any sum's rounding.
bool Measurement::isRetrained(PairId id) const {
    constexpr double plainFactor = 10;
    const Both<std::vector<NodeId>>& nodes = m_regions[id].nodes;
    if (nodes[sideA].size() != 1 || nodes[sideB].size() != 1 ||
        m_seen[id].figures.own.error() <= plainFactor * toleranceOf(m_sides))
        return false;
    const std::string_view family = familyOf(m_sides[sideB].graph.nodes[nodes[sideB][0]]);
    const auto found = m_differences.find(nodes[sideB][0]);
    return (family == "Conv" || family == "MatMul") && found != m_differences.end() &&
           std::ranges::count(found->second.changes, ModelChange::Kind::Weight, &ModelChange::kind) > 0;
}

/// Drops the pairs that rest on little, and whose difference leaves no trace in the pairs after them.
bool Measurement::dropVanishing() {
    constexpr double traceShare = 1e-3;
    constexpr double roundingTrace = 1e-6;
    bool hasChanged = false;
    // By pair: the largest relative noise of those that read it, where all of them agree; negative without any.
    std::vector<double> traces(m_seen.size(), -1);
    for (auto id = static_cast<PairId>(m_seen.size()); id-- > 0;) {
        ValuePair& pair = m_pairing.pairs[id];
        const Deviation& total = m_seen[id].figures.total;
        const Node* producer = m_sides[sideB].producerOf(pair.b);
        if (pair.isDropped || !producer)
            continue;
        const bool onlyMoves = isPlumbing(*producer);
        const bool vanishes = !pair.isOutput && traces[id] >= 0 &&
                              traces[id] < std::max(traceShare * total.relativeNoise(), roundingTrace) &&
                              (onlyMoves || !isFirm(id)) && !certainDifference(m_regions[id], m_differences);
        if (vanishes && m_seen[id].isOff)
            pair.isDropped = hasChanged = true;
        // A detour through other shapes and orders may take several nodes. A signal that dies out is no detour.
        const bool isDetour = vanishes && (onlyMoves || total.isBroken);
        const double trace = isDetour                                ? traces[id]
                             : total.error() <= toleranceOf(m_sides) ? total.relativeNoise()
                                                                     : maxError;
        for (const PairId input : m_regions[id].inputs)
            traces[input] = std::max(traces[input], trace);
    }
    return hasChanged;
}

bool Measurement::dropFalsePairs() {
    bool hasChanged = dropVanishing();
    for (PairId id = 0; id < std::ssize(m_seen); ++id) {
        const PairFigures& figures = m_seen[id].figures;
        if (m_seen[id].isProbed && m_seen[id].isOff &&
            figures.own.relativeNoise() > healingFactor * figures.total.relativeNoise())
            hasChanged = refute(id) || hasChanged;
    }
    if (hasChanged)
        followPairs();
    return hasChanged;
}

void Measurement::followPairs() {
    m_regions = regionsOf(m_sides, m_pairing);
    m_probe.forget();
    m_noiseProbe.forget();
}

/// For each sample anew, since a channel that is silent in one shows no gain.
void Measurement::allowForEqualizing() {
    try {
        if (!fitEqualizedPairs(m_sides, m_stores, m_regions, m_pairing, m_noiseProbe))
            return;
    } catch (const RunFailure& failure) {
        m_probeFailure = failure.message();
    }
    followPairs();
}

/// Clears the suspects whose nodes move as far when nothing changes but the last bits of what they read.
void Measurement::clearRounding(const std::vector<PairId>& suspects) {
    struct Case {
        Comparison comparison;
        Tensor plain;
    };
    std::map<PairId, Case> cases;
    const auto actual = [&](PairId id, const Tensor& ofB) {
        return actualOf(m_sides, m_stores, m_pairing.pairs[id], ofB).loaded();
    };
    try {
        m_noiseProbe.run(suspects, std::nullopt, [&](PairId id, const Tensor& ofB) {
            if (!m_pairing.pairs[id].alignment.keepsShape || !m_seen[id].figures.own.isBroken)
                cases.emplace(id, Case{judge(id, m_seen[id].figures.own, ofB), actual(id, ofB)});
        });
        for (int round = 0; !cases.empty(); ++round) {
            std::vector<PairId> left;
            left.reserve(cases.size());
            for (const auto& [id, suspect] : cases)
                left.push_back(id);
            m_noiseProbe.run(left, Jitter{round, m_sides[sideA].usesHalfFloats()}, [&](PairId id, const Tensor& ofB) {
                Case& suspect = cases.at(id);
                suspect.comparison.addNoise(0, {suspect.plain}, {actual(id, ofB)});
                const double excess = suspect.comparison.excess(0);
                m_seen[id].isOff = excess > 1;
                if (!isWorthJittering(round + 1, excess))
                    cases.erase(id);
            });
        }
    } catch (const RunFailure&) {
        return; // Without a measurement, the plain tolerance holds.
    }
}

std::vector<PairFigures> Measurement::measure(bool isGenerated) {
    m_isGenerated = isGenerated;
    m_seen.assign(m_pairing.pairs.size(), {});
    allowForEqualizing();
    for (PairId id = 0; id < std::ssize(m_seen); ++id)
        measureTotal(id);
    measureOwn();
    for (int round = 0; round < maxDroppingRounds && dropFalsePairs(); ++round)
        measureOwn();

    // Where only B rounds coarsely, it differs, and the question is where it loses most.
    const bool isPlainlyOff = m_sides[sideB].isCoarse() && !m_sides[sideA].isCoarse();
    std::vector<PairId> suspects;
    for (PairId id = 0; id < std::ssize(m_seen); ++id) {
        const ValuePair& pair = m_pairing.pairs[id];
        const Value& value = m_sides[sideB].graph.values[pair.b];
        if (m_seen[id].isOff && !isPlainlyOff && !m_wasAtFault[id] && !hasOtherSteps(pair) && value.producer != noId &&
            !value.constant && !certainDifference(m_regions[id], m_differences) && !isRetrained(id))
            suspects.push_back(id);
    }
    clearRounding(suspects);

    std::vector<PairFigures> all;
    for (PairId id = 0; id < std::ssize(m_seen); ++id) {
        all.push_back(m_seen[id].figures);
        all.back().isAtFault = m_seen[id].isOff || certainDifference(m_regions[id], m_differences);
        m_wasAtFault[id] = m_wasAtFault[id] || all.back().isAtFault;
    }
    return all;
}

} // namespace opscope::compare
