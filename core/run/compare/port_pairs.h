// Which inputs and outputs of two models stand for each other, and feeding B what A is fed.
#pragma once

#include "run/compare/alignment.h"
#include "run/compare/compared_side.h"
#include "run/test_values.h"

namespace opscope::compare {

struct PortPair {
    Both<size_t> places; ///< In the graphs' lists.
    Both<ValueId> values;
    /// Absent if the shapes cannot hold the same elements.
    std::optional<Alignment> alignment;
};

struct PortPairs {
    std::vector<PortPair> pairs; ///< In A's order.
    Both<std::vector<ValueId>> unpaired;

    /// Whether each port has a partner that it fits.
    bool areComplete() const;
};

/// By their names, else by the nodes that read them, else by shape and order.
PortPairs pairInputs(const Sides& sides, const CompareOptions& options);
/// By their names, else by `imageOf`, which gives the value of A that one of B's was found to be, else by shape and
/// order.
PortPairs pairOutputs(const Sides& sides, const CompareOptions& options,
                      const std::function<ValueId(ValueId)>& imageOf);
/// For two ports of these types.
std::optional<Alignment> portAlignment(const Sides& sides, const CompareOptions& options, Both<ValueId> values,
                                       const Both<ValueType>& types);

// For complete inputs.

/// A's inputs, with the sizes that B fixes and on the steps that B takes.
std::vector<InputSpec> sharedInputSpecs(const Sides& sides, const PortPairs& inputs);
Tensors inputsOfB(const Sides& sides, const PortPairs& inputs, const Tensors& inputsOfA);

} // namespace opscope::compare
