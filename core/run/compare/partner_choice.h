// Choosing the value of A that a value of B stands for, from what structure, names and numbers say.
#pragma once

#include "run/compare/likeness.h"
#include "run/compare/pairing.h"
#include "run/compare/surroundings.h"

namespace opscope::compare {

/// What is known of a value of B before its numbers are looked at. The other values are A's, or noId.
struct Evidence {
    ValueId b = noId;
    /// What the counterpart of its producer gives; or, if that only moves or rounds numbers, the image of its input.
    ValueId expected = noId;
    bool isDirect = false; ///< As Counterpart says.
    bool isEcho = false;   ///< The second case of `expected`.
    ValueId mapped = noId; ///< By a ValueMap.
    ValueId named = noId;  ///< By a name, while names have proved true.
    std::vector<NodeId> nearby;
    std::vector<ValueId> anchors; ///< The paired values that it follows.
};

struct Partner {
    Fit fit;
    bool isByPlace = false;
    bool isByNumbersAlone = false;
};

class PartnerChoice {
public:
    /// `distances` has, by value of A, that of its pair, or a negative number if it has none.
    PartnerChoice(const Sides& sides, const Both<Surroundings>& around, const Stores& stores,
                  const std::vector<double>& distances)
        : m_sides(sides), m_around(around), m_stores(stores), m_distances(distances),
          m_norms(sides[sideA], stores[sideA]) {}

    Partner choose(const Evidence& evidence);

private:
    bool isSeen(ValueId a) const { return a != noId && m_sides[sideA].isTapped(a) && m_stores[sideA].has(a); }
    std::vector<ValueId> nearbyValues(const Evidence& evidence) const;
    Partner inPlace(const Evidence& evidence, const Likeness& likeness, ValueId a) const;
    Fit alongChain(const Evidence& evidence, const Likeness& likeness) const;
    Fit byNumbers(const Evidence& evidence, const Likeness& likeness, double toBeat);
    bool clipsAheadOfClamp(const Evidence& evidence) const;

    const Sides& m_sides;
    const Both<Surroundings>& m_around;
    const Stores& m_stores;
    const std::vector<double>& m_distances;
    NormIndex m_norms;
};

} // namespace opscope::compare
