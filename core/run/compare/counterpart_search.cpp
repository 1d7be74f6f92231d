#include "run/compare/counterpart_search.h"

#include "run/compare/node_kinds.h"

#include <algorithm>

namespace opscope::compare {

std::vector<Fingerprint> CounterpartSearch::sortedPrints(size_t side, const std::vector<ValueId>& values) {
    std::vector<Fingerprint> prints;
    prints.reserve(values.size());
    for (const ValueId id : values)
        prints.push_back(m_pairing.prints[side].of(id));
    std::ranges::sort(prints);
    return prints;
}

CounterpartSearch::Rated CounterpartSearch::rate(const Node& node, NodeId candidate) {
    const Graph& ofA = m_sides[sideA].graph;
    const Graph& ofB = m_sides[sideB].graph;
    const Node& other = ofA.nodes[candidate];
    const std::vector<ValueId> reads = computedReads(ofB, node);
    const std::vector<ValueId> theirs = computedReads(ofA, other);
    const bool readsSame = reads.size() == theirs.size() && sortedPrints(sideB, reads) == sortedPrints(sideA, theirs);
    const bool feedsSame = m_around[sideB].outlookOf(node.output(0)) == m_around[sideA].outlookOf(other.output(0));
    const bool isSameOp = node.op == other.op;
    const bool isSameFamily = familyOf(node) == familyOf(other);
    // A translation adds such nodes of its own.
    const auto formatOf = [&](size_t side) {
        const FormatFacts& format = m_sides[side].document.source->format;
        return format.needsTranslation ? format.name : std::string_view();
    };
    if ((isPlumbing(node) || isPlumbing(other)) && !(readsSame && isSameOp && formatOf(sideA) == formatOf(sideB)))
        return {};
    // A Pad is split off a layer, and does not take its place.
    if (!isSameFamily && (!readsSame || !feedsSame || node.is("Pad") || other.is("Pad")))
        return {};

    const auto sharedReads = [&](ValueId (Surroundings::*rootOf)(ValueId) const) {
        const auto rootPrint = [&](ValueId id) { return m_pairing.prints[sideA].of((m_around[sideA].*rootOf)(id)); };
        return static_cast<size_t>(std::ranges::count_if(reads, [&](ValueId read) {
            return m_images[read] != noId && std::ranges::count(theirs, rootPrint(m_images[read]), rootPrint) > 0;
        }));
    };
    const auto isAll = [&](size_t shared) { return readsSame || (shared == reads.size() && shared == theirs.size()); };
    const size_t deeplyShared = sharedReads(&Surroundings::deepRootOf);
    const bool readsAll = isAll(sharedReads(&Surroundings::rootOf));
    const Both<ValueId> weights = {weightOf(ofA, other), weightOf(ofB, node)};
    const int64_t count = weights[sideB] == noId ? 0 : ofB.values[weights[sideB]].constant->count();
    const bool isSameSize = count == (weights[sideA] == noId ? 0 : ofA.values[weights[sideA]].constant->count());
    constexpr int64_t minTellingWeights = 9;
    const bool hasSameWeight = count >= minTellingWeights && isSameSize &&
                               m_pairing.prints[sideA].of(weights[sideA]) == m_pairing.prints[sideB].of(weights[sideB]);
    if (!isAll(deeplyShared) && !((hasSameWeight || deeplyShared > 0) && isSameOp && feedsSame))
        return {};

    const bool hasSameSettings =
        isSameOp && m_pairing.prints[sideA].ofSettings(other) == m_pairing.prints[sideB].ofSettings(node);
    int score = 1;
    for (const auto& [holds, points] : {std::pair(readsSame, 2),
                                        {readsAll, 4},
                                        {isAll(deeplyShared), 3},
                                        {isSameOp, 1},
                                        {isSameFamily, 6},
                                        {feedsSame, 3},
                                        {hasSameWeight, 5},
                                        {isSameSize, 4},
                                        {hasSameSettings, 2}})
        score += holds ? points : 0;
    // With more weights it may do the work of several nodes side by side.
    const bool isAlike = feedsSame && (isSameSize || count < minTellingWeights);
    return {{.node = candidate,
             .isInPlace = readsAll && isAlike,
             .isDirect = readsSame && isAlike,
             .isRewired = !isAll(deeplyShared)},
            score};
}

const std::vector<float>& CounterpartSearch::startOf(size_t side, ValueId weight) {
    constexpr int64_t maxRead = int64_t{1} << 26;
    const auto [entry, isNew] = m_weightStarts[side].try_emplace(weight);
    const Tensor& tensor = *m_sides[side].graph.values[weight].constant;
    if (isNew && elementBits(tensor.type()) > 0 && tensor.count() <= maxRead) {
        const int64_t count = std::min(tensor.count(), smallTensorElements);
        Bytes bytes(byteCount(tensor.type(), count), '\0');
        tensor.read(0, bytes);
        entry->second = Tensor::fromBytes(tensor.type(), {count}, std::move(bytes)).floats();
    }
    return entry->second;
}

double CounterpartSearch::weightCosine(const Node& node, const Node& other) {
    const Both<ValueId> weights = {weightOf(m_sides[sideA].graph, other), weightOf(m_sides[sideB].graph, node)};
    if (weights[sideA] == noId || weights[sideB] == noId)
        return 0;
    const auto centred = [&](size_t side) {
        std::vector<float> numbers = startOf(side, weights[side]);
        // Steps lie around their zero point.
        if (isInteger(m_sides[side].graph.values[weights[side]].constant->type())) {
            double sum = 0;
            for (const float number : numbers)
                sum += number;
            for (float& number : numbers)
                number -= static_cast<float>(sum / static_cast<double>(numbers.size()));
        }
        return Tensor::fromFloats({std::ssize(numbers)}, numbers);
    };
    return deviationOf(centred(sideA), centred(sideB)).cosine();
}

Counterpart CounterpartSearch::find(const Node& node, const std::vector<NodeId>& candidates, NodeId named) {
    constexpr int pointsForName = 4;
    std::vector<Rated> best;
    for (const NodeId candidate : candidates) {
        Rated rated = m_pairing.isMatchedInA[candidate] ? Rated() : rate(node, candidate);
        if (rated.score == 0)
            continue;
        rated.score += candidate == named ? pointsForName : 0;
        if (!best.empty() && rated.score > best.front().score)
            best.clear();
        if (best.empty() || rated.score == best.front().score)
            best.push_back(rated);
    }
    if (best.size() < 2)
        return best.empty() ? Counterpart() : best.front().counterpart;
    // The products of an attention layer differ only in their weights.
    return std::ranges::max_element(best, {},
                                    [&](const Rated& rated) {
                                        return weightCosine(node, m_sides[sideA].graph.nodes[rated.counterpart.node]);
                                    })
        ->counterpart;
}

} // namespace opscope::compare
