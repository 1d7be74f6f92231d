// The errors of all pairs in one sample, and which of them are a node's own fault.
#pragma once

#include "run/compare/probe.h"
#include "run/compare/regions.h"
#include "run/comparison.h"

namespace opscope::compare {

/// What the samples so far say of one pair.
struct PairFigures {
    Deviation total;
    Deviation own;
    bool isAtFault = false;
    bool wasSeen = false; ///< Both sides gave tensors of numbers.
    /// It has been held to account on numbers, and not only on NaNs.
    bool wasJudged = false;

    void add(const PairFigures& other);
};

/// Its functions throw Cancelled, or Error for weights that cannot be read.
class Measurement {
public:
    Measurement(const Sides& sides, const Stores& stores, Pairing& pairing, const NodeDifferences& differences,
                const Progress& progress, WorkerLimits limits);

    /// Of what is in the stores, by pair. It drops the pairs that this sample shows to be false. Where generated inputs
    /// give NaNs in A, they are not the model's, and say nothing.
    std::vector<PairFigures> measure(bool isGenerated);

    const std::vector<Region>& regions() const { return m_regions; }
    const Probe& probe() const { return m_probe; }
    /// Why some own errors are only bounded by the total ones; empty if all were measured.
    const QString& probeFailure() const { return m_probeFailure; }

private:
    struct Seen {
        PairFigures figures;
        bool isProbed = false;
        bool isOff = false; ///< Its own error passes the plain tolerance.
    };

    void measureTotal(PairId id);
    void measureOwn();
    bool isOff(PairId id, const Deviation& deviation, const Tensor& ofB) const;
    Comparison judge(PairId id, const Deviation& deviation, const Tensor& ofB) const;
    void allowForEqualizing();
    bool dropFalsePairs();
    /// For after pairs were dropped or given gains.
    void followPairs();
    bool refute(PairId healer);
    bool isFirm(PairId id) const;
    bool isRetrained(PairId id) const;
    bool dropVanishing();
    void clearRounding(const std::vector<PairId>& suspects);
    /// Whether they lie on steps of different sizes.
    bool hasOtherSteps(const ValuePair& pair) const;

    const Sides& m_sides;
    const Stores& m_stores;
    Pairing& m_pairing;
    const NodeDifferences& m_differences;
    Progress m_progress;
    std::vector<Region> m_regions;
    Probe m_probe;
    Probe m_noiseProbe;
    QString m_probeFailure;
    std::vector<Seen> m_seen;
    std::vector<bool> m_wasAtFault;
    bool m_isGenerated = false;
};

} // namespace opscope::compare
