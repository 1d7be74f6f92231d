// Running parts of B on A's values, so that what they get wrong is their own.
#pragma once

#include "run/compare/pairing.h"
#include "run/jitter.h"

namespace opscope::compare {

/// Some nodes of a working main graph as a model.
struct Excerpt {
    Model model;                 ///< Its ports have no types yet. Its outputs are the ends, in order.
    std::vector<ValueId> starts; ///< By input: the value of the whole model.
};

/// What the `ends` are computed from where each value that `isGiven` accepts is fed. An end may be fed too, to the
/// nodes that read it. No end is an input, a constant, or named twice.
Excerpt excerptOf(const ComparedSide& side, const std::vector<ValueId>& ends,
                  const std::function<bool(ValueId)>& isGiven);

class RunnableExcerpt final : public Runnable {
public:
    Excerpt excerpt;
    bool drawsNumbers = false;

    /// Gives the inputs the types and the ranks of these.
    void fitInputsTo(const Tensors& feeds);

    Model model() const override { return excerpt.model; }
    const Graph& ports() const override { return excerpt.model.main(); }
    bool isRandom() const override { return drawsNumbers; }
};

/// A's value in the layout and the units in which it is set against B's; and B's.
Tensor expectedOf(const Sides& sides, const Stores& stores, const ValuePair& pair);
Tensor actualOf(const Sides& sides, const Stores& stores, const ValuePair& pair, const Tensor& ofB);

class Probe {
public:
    using Take = std::function<void(PairId, const Tensor& ofB)>;

    Probe(const Sides& sides, const Pairing& pairing, const Stores& stores, const Progress& progress,
          WorkerLimits limits);

    /// Gives `take` what B makes of each pair from the values in the stores. Keeps its model loaded for as long as the
    /// pairs stay the same. Throws as Runner does.
    void run(const std::vector<PairId>& pairs, const std::optional<Jitter>& jitter, const Take& take);
    /// For after a pair was dropped.
    void forget() { m_ends.clear(); }

    /// Whether the probe is fed this value of B, and with what.
    bool isFed(ValueId b) const;
    Tensor feedOf(ValueId b) const;

private:
    void runBatch(const std::vector<PairId>& pairs, const std::optional<Jitter>& jitter, const Take& take);
    /// The pair whose numbers it holds, or null.
    const ValuePair* pairBehind(ValueId b) const;

    const Sides& m_sides;
    const Pairing& m_pairing;
    const Stores& m_stores;
    RunnableExcerpt m_runnable;
    std::vector<ValueId> m_ends; ///< Of what is loaded, sorted.
    bool m_hasMovedWeights = false;
    Runner m_runner;
};

} // namespace opscope::compare
