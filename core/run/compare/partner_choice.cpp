#include "run/compare/partner_choice.h"

#include "run/compare/node_kinds.h"

#include <algorithm>

namespace opscope::compare {
namespace {

/// Numbers overrule other evidence only by a clear margin.
constexpr double overrulingShare = 0.7;

bool overrules(const Fit& challenger, const Fit& holder) {
    return challenger && challenger.distance < closeDistance && challenger.distance < overrulingShare * holder.distance;
}

} // namespace

std::vector<ValueId> PartnerChoice::nearbyValues(const Evidence& evidence) const {
    const int64_t count = m_stores[sideB].raw(evidence.b).count();
    std::vector<ValueId> values;
    const auto add = [&](ValueId id) {
        if (isSeen(id) && m_stores[sideA].raw(id).count() == count)
            values.push_back(id);
    };
    for (const NodeId id : evidence.nearby)
        std::ranges::for_each(m_sides[sideA].graph.nodes[id].outputs, add);
    std::ranges::for_each(evidence.anchors, add);
    return values;
}

/// The node stays paired however far off it is, unless it plainly does the work of several of A's.
Partner PartnerChoice::inPlace(const Evidence& evidence, const Likeness& likeness, ValueId a) const {
    const Dims& dims = m_stores[sideB].dimsOf(evidence.b);
    const Graph& graph = m_sides[sideA].graph;
    Partner partner{.fit = {a, {}, m_stores[sideA].dimsOf(a) == dims ? likeness.plainDistance(a) : Fit().distance},
                    .isByPlace = true};
    if (!likeness.isTelling() || partner.fit.distance == 0)
        return partner;
    for (const ValueId later : nearbyValues(evidence)) {
        if (graph.values[later].producer <= graph.values[a].producer || m_distances[later] >= 0 ||
            m_stores[sideA].dimsOf(later) != dims)
            continue;
        if (const double distance = likeness.plainDistance(later);
            distance < std::min(closeDistance, partner.fit.distance / 5))
            partner = {{later, {}, distance}};
    }
    return partner;
}

/// B may have fused the nodes after the expected value into its producer.
Fit PartnerChoice::alongChain(const Evidence& evidence, const Likeness& likeness) const {
    const ComparedSide& side = m_sides[sideA];
    const uint64_t outlook = m_around[sideB].outlookOf(evidence.b);
    const bool hasGrid = m_sides[sideB].gridOf(evidence.b).has_value();
    Fit closest;
    Fit likeliest; // Where a fault further up has left numbers that resemble nothing.
    bool hasArrived = false;
    bool isPastLikeliest = false;
    for (const ValueId id : m_around[sideA].chainFrom(evidence.expected)) {
        const Node* producer = id == evidence.expected ? nullptr : side.producerOf(id);
        const bool onlyMoves = producer && isPlumbing(*producer);
        if (hasArrived && !onlyMoves)
            break;
        isPastLikeliest = isPastLikeliest || (producer && isClamp(*producer) && likeness.hasNegatives());
        hasArrived = m_around[sideA].outlookOf(id) == outlook;
        const ValueId carrier = side.carrierOf(id);
        const Fit fit = isSeen(carrier) ? likeness.fit(carrier) : Fit();
        if (!fit)
            continue;
        if (!closest || fit.distance < overrulingShare * closest.distance)
            closest = fit;
        const bool gainsGrid = hasGrid && side.gridOf(carrier) && likeliest && !side.gridOf(likeliest.a);
        if (!likeliest || (!isPastLikeliest && (!onlyMoves || gainsGrid)))
            likeliest = fit;
    }
    // Under much noise nothing is close, and the shape tells on which side of a Transpose the value lies.
    const auto hasItsShape = [&](const Fit& fit) {
        return m_stores[sideA].dimsOf(fit.a) == m_stores[sideB].dimsOf(evidence.b);
    };
    const bool isShapedBetter = closest && closest.distance < overrulingShare * likeliest.distance &&
                                hasItsShape(closest) && !hasItsShape(likeliest);
    return isShapedBetter || overrules(closest, likeliest) ? closest : likeliest;
}

Fit PartnerChoice::byNumbers(const Evidence& evidence, const Likeness& likeness, double toBeat) {
    Fit best;
    const auto consider = [&](ValueId a) {
        const double bound = std::min(toBeat, best.distance);
        const Fit fit = bound > 0 ? likeness.fit(a, bound) : Fit();
        // A value that has its partner takes another only if that is as good as equal, or far better.
        const bool isFree = m_distances[a] < 0 || fit.distance < std::max(exactDistance, m_distances[a] / 2);
        if (fit && isFree && fit.distance < overrulingShare * best.distance)
            best = fit;
    };
    std::ranges::for_each(nearbyValues(evidence), consider);
    if (std::min(best.distance, toBeat) > exactDistance)
        std::ranges::for_each(m_norms.near(m_stores[sideB].real(evidence.b)), consider);
    return best;
}

/// A quantizer gives a value the range of the Relu after it, and nothing is lost by that.
bool PartnerChoice::clipsAheadOfClamp(const Evidence& evidence) const {
    const ComparedSide& side = m_sides[sideB];
    const Node* next = side.gridOf(evidence.b) ? side.soleReaderOf(evidence.b) : nullptr;
    next = next && side.isAlias(*next) ? side.soleReaderOf(next->outputs[0]) : nullptr;
    const Node* theirs = evidence.expected == noId ? nullptr : m_sides[sideA].soleReaderOf(evidence.expected);
    return next && isClamp(*next) && theirs && isClamp(*theirs);
}

Partner PartnerChoice::choose(const Evidence& evidence) {
    const ComparedSide& side = m_sides[sideA];
    const Likeness likeness(m_stores, evidence.b);
    if (evidence.isDirect && evidence.expected != noId && isSeen(side.carrierOf(evidence.expected)))
        return inPlace(evidence, likeness, side.carrierOf(evidence.expected));
    if (clipsAheadOfClamp(evidence))
        return {};

    Fit held = evidence.expected == noId ? Fit() : alongChain(evidence, likeness);
    // No layout was found for what was only moved.
    const Node& producer = *m_sides[sideB].producerOf(evidence.b);
    if (evidence.isEcho && producer.op != "QuantizeLinear" && producer.op != "Cast" && held.distance > closeDistance &&
        !m_sides[sideB].document.source->format.needsTranslation)
        held = {};
    if (const Fit mapped = isSeen(evidence.mapped) ? likeness.fit(evidence.mapped) : Fit();
        mapped && !overrules(held, mapped))
        held = mapped;
    if (const Fit named = isSeen(evidence.named) ? likeness.fit(evidence.named) : Fit()) {
        const bool isPlausible =
            m_distances[named.a] < 0 && std::ranges::count(evidence.nearby, side.graph.values[named.a].producer) > 0;
        const bool isNoWorse = isPlausible && held.distance > closeDistance && named.distance <= held.distance &&
                               m_sides[sideB].isCoarse() &&
                               m_stores[sideA].dimsOf(named.a) == m_stores[sideB].dimsOf(evidence.b);
        if (held ? isNoWorse || overrules(named, held)
                 : isPlausible || (named.distance < closeDistance && likeness.isTelling()))
            held = named;
    }
    if (!likeness.isTelling() || held.distance < exactDistance / 100)
        return {held};
    const Fit found = byNumbers(evidence, likeness, std::min(held.distance, closeDistance));
    return overrules(found, held) ? Partner{.fit = found, .isByNumbersAlone = true} : Partner{held};
}

} // namespace opscope::compare
