// Which values and nodes of two models stand for each other.
#pragma once

#include "run/compare/port_pairs.h"
#include "run/compare/value_store.h"
#include "run/fingerprints.h"

namespace opscope::compare {

using PairId = int32_t; ///< In Pairing::pairs.

struct ValuePair {
    enum class Basis {
        Input,
        Twin,  ///< The same operation on paired values.
        Place, ///< It reads and feeds what its partner does, in a node that has changed.
        Guess, ///< A name, the numbers, or a node of the same kind.
        Output ///< Only the ports say so.
    };

    ValueId a = noId;
    ValueId b = noId;
    Basis basis = Basis::Guess;
    Alignment alignment;
    bool isOutput = false;
    bool isSameAsWritten = false; ///< For Basis::Output: the two have one fingerprint.
    /// The values after it have shown that the two do not stand for each other.
    bool isDropped = false;
};

/// A node of A that stands where one of B does.
struct Counterpart {
    NodeId node = noId;
    /// A gives the same from the same values. A node that changes nothing may be a twin without a `node`.
    bool isTwin = false;
    /// It reads what the other reads and feeds the same kinds of nodes, so no neighbour has taken over a part of it.
    bool isInPlace = false;
    /// Likewise, with not even a Transpose or a Reshape between it and what it reads.
    bool isDirect = false;
    bool isRewired = false; ///< It reads another value in place of one that the other reads.
};

struct Pairing {
    explicit Pairing(const Sides& sides);

    std::vector<ValuePair> pairs;          ///< Producers first.
    std::vector<PairId> pairOf;            ///< By value of B, or noId. A pair of Basis::Output is not listed.
    std::vector<Counterpart> counterparts; ///< By node of B.
    std::vector<bool> isMatchedInA;        ///< By node: it is a counterpart.
    Both<Fingerprints> prints;

    /// The pair of a value of B, unless there is none or it was dropped.
    const ValuePair* livePair(ValueId b) const;
    /// The value of A that one of B stands for, by its pair or by the counterpart of its producer; or noId.
    ValueId imageOf(const Sides& sides, ValueId b) const;
};

/// Walks B from its inputs. A node that A has too is paired without a look at the numbers. Any other is set against the
/// nodes of A that follow the values paired before it. Without `stores`, only structure and names count.
Pairing pairValues(const Sides& sides, const PortPairs& inputs, const Stores* stores, const CompareOptions& options,
                   const Progress& progress);

/// Marks or adds the pair for two outputs, and returns it.
PairId addOutputPair(Pairing& pairing, const Sides& sides, Both<ValueId> outputs, const Alignment& alignment);

} // namespace opscope::compare
