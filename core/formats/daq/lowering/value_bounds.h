// What can be said of a graph's numbers without running it or reading a weight.
#pragma once

#include "ir/model.h"

namespace opscope::convert {

/// The elements of a float32 constant that is in memory, a repeated one only once. Empty for any other value.
std::vector<float> knownNumbers(const Graph& graph, ValueId id);

/// Follows the patterns with which models keep a divisor away from zero, such as `sqrt(mean(x * x) + epsilon)`.
class LowerBounds {
public:
    /// The graph is sorted, and must outlive this.
    explicit LowerBounds(const Graph& graph);

    /// No element of the value is below this. Minus infinity if nothing is known.
    float of(ValueId id) const;

private:
    float ofResult(const Node& node) const;
    float ofPower(const Node& node) const;

    const Graph& m_graph;
    std::vector<float> m_bounds; ///< By computed value.
};

} // namespace opscope::convert
