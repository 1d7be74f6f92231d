#include "run/compare/equalized.h"

#include <algorithm>

namespace opscope::compare {
namespace {

bool isEqualized(const Sides& sides, const ValuePair& pair) {
    const auto isMarked = [&](size_t side, ValueId id) {
        return sides[side].nameOf(sides[side].shownAs(id)).find(equalizedMark) != std::string::npos;
    };
    return !pair.isDropped && !pair.isOutput && sides[sideB].producerOf(pair.b) && isMarked(sideB, pair.b) &&
           !isMarked(sideA, pair.a);
}

/// The one pair that the region reads, if it only rounds or clips that. A bad grid must not pass for gains.
const ValuePair* roundedPair(const Sides& sides, const Stores& stores, const Pairing& pairing, const ValuePair& pair,
                             const Region& region) {
    const ValuePair* input = region.inputs.size() == 1 ? &pairing.pairs[region.inputs[0]] : nullptr;
    const bool onlyRounds = std::ranges::all_of(region.nodes[sideB], [&](NodeId id) {
        const Node& node = sides[sideB].graph.nodes[id];
        return node.op == "QuantizeLinear" || node.op == "DequantizeLinear" || node.is("Relu");
    });
    return input && onlyRounds && !input->isDropped && !input->alignment.gains.empty() &&
                   stores[sideB].dimsOf(input->b) == stores[sideB].dimsOf(pair.b)
               ? input
               : nullptr;
}

} // namespace

std::string_view nameBeforeQuantizing(std::string_view name) {
    name = name.substr(0, name.find(equalizedMark));
    for (const std::string_view ending : {"/exact", "/quantized", "/dequantized"}) {
        if (name.ends_with(ending))
            name.remove_suffix(ending.size());
    }
    return name;
}

bool fitEqualizedPairs(const Sides& sides, const Stores& stores, const std::vector<Region>& regions, Pairing& pairing,
                       Probe& probe) {
    bool hasAny = false;
    for (PairId id = 0; id < std::ssize(pairing.pairs); ++id) {
        ValuePair& pair = pairing.pairs[id];
        if (!isEqualized(sides, pair) || !stores[sideA].has(pair.a) || !stores[sideB].has(pair.b))
            continue;
        hasAny = true;
        if (const ValuePair* input = roundedPair(sides, stores, pairing, pair, regions[id])) {
            pair.alignment.gainAxis = input->alignment.gainAxis;
            pair.alignment.gains = input->alignment.gains;
            continue;
        }
        probe.forget();
        probe.run({id}, std::nullopt, [&](PairId, const Tensor& ofB) {
            const std::optional<QuantParams>& grid = sides[sideB].gridOf(pair.b);
            pair.isDropped = !setGains(pair.alignment, stores[sideA].real(pair.a), inRealUnits(ofB, grid).loaded(),
                                       grid ? std::optional(endsOfGrid(*grid, ofB.type())) : std::nullopt);
        });
    }
    return hasAny;
}

} // namespace opscope::compare
