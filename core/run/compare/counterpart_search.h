// Finding the node of A that stands where a changed node of B does, by structure alone.
#pragma once

#include "run/compare/pairing.h"
#include "run/compare/surroundings.h"

namespace opscope::compare {

class CounterpartSearch {
public:
    /// `images` has, by value of B, the value of A that it is taken to be in some layout, or noId.
    CounterpartSearch(const Sides& sides, const Both<Surroundings>& around, Pairing& pairing,
                      const std::vector<ValueId>& images)
        : m_sides(sides), m_around(around), m_pairing(pairing), m_images(images) {}

    /// Among those of the candidates that have no counterpart yet. `named` is the one that a name points to, or noId.
    Counterpart find(const Node& node, const std::vector<NodeId>& candidates, NodeId named);

private:
    struct Rated {
        Counterpart counterpart;
        int score = 0; ///< 0 for a node that cannot be it.
    };

    Rated rate(const Node& node, NodeId candidate);
    std::vector<Fingerprint> sortedPrints(size_t side, const std::vector<ValueId>& values);
    double weightCosine(const Node& node, const Node& other);
    const std::vector<float>& startOf(size_t side, ValueId weight);

    const Sides& m_sides;
    const Both<Surroundings>& m_around;
    Pairing& m_pairing;
    const std::vector<ValueId>& m_images;
    Both<std::map<ValueId, std::vector<float>>> m_weightStarts;
};

} // namespace opscope::compare
