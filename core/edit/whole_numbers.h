// The bounds that a model's integers keep on every run, as far as the nodes just before them show.
#pragma once

#include "edit/rewrite_context.h"

#include <limits>

namespace opscope::rewrite {

/// So many values are followed from one node, so that the time stays linear.
constexpr size_t maxFollowedValues = 32;

/// Both ends included. Doubles are exact as far as any type but the 64-bit integers reaches.
struct WholeRange {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();

    /// The whole numbers that the type holds without a gap. None for one that is not used for them.
    static WholeRange of(ElementType type);
    bool contains(const WholeRange& other) const { return low <= other.low && other.high <= high; }
};

/// Whether a Cast to `wide` and back changes no value of `narrow`.
bool holdsEvery(ElementType wide, ElementType narrow);

/// The operators that give one result, and whose work on whole numbers does not depend on their type.
const std::vector<std::string_view>& wholeNumberOperators();
/// The inputs of such a node that hold its numbers, all of one type. Empty for any other node.
std::span<const ValueId> wholeOperandsOf(const Node& node);
/// Whether its result has that type too.
bool givesOperandType(const Node& node);

class WholeRanges {
public:
    explicit WholeRanges(RewriteContext& context) : m_context(context) {}

    /// Without bounds for a value that is neither an integer nor a bool.
    WholeRange of(ValueId value);
    /// Whether the node's true result always fits its own type.
    bool isFreeOfOverflow(const Node& node);

private:
    WholeRange resultOf(const Node& node);
    WholeRange resultAlongAxes(const Node& node);

    RewriteContext& m_context;
    std::unordered_map<ValueId, WholeRange> m_known;
};

} // namespace opscope::rewrite
