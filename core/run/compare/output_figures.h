// What the samples say of the two models' outputs.
#pragma once

#include "run/compare/pairing.h"

namespace opscope::compare {

/// For two outputs that the stores have.
Alignment outputAlignment(const Sides& sides, const Stores& stores, const CompareOptions& options,
                          const PortPair& outputs);

class OutputFigures {
public:
    /// `pairs` has one for each of the ports' pairs.
    OutputFigures(const Sides& sides, const PortPairs& ports, std::vector<ValuePair> pairs);

    /// Of the sample in the stores.
    void add(const Stores& stores);
    /// Without the outputs that are no tensors of numbers.
    std::vector<ComparedOutput> outputs() const;

    /// Whether the outputs in the stores lie further apart than a check after converting would allow. If they pass the
    /// plain tolerance, this runs B again to measure its rounding.
    bool exceedTolerance(const Stores& stores, const Progress& progress, WorkerLimits limits) const;

private:
    struct Tally {
        ComparedOutput output;
        bool isSeen = false;
        int64_t choices = 0;
        int64_t sameChoices = 0;
    };

    const Sides& m_sides;
    const PortPairs& m_ports;
    std::vector<ValuePair> m_pairs;
    std::vector<Tally> m_tallies;
};

} // namespace opscope::compare
