// What analysis takes on. Each limit is far above real use and keeps a damaged file from exhausting the machine.
#pragma once

#include <cstdint>

namespace opscope {

/// Nodes that inlining functions may add to a model.
constexpr int64_t maxInlinedNodes = 1'000'000;
/// Calls and subgraphs inside one another.
constexpr int deepestNesting = 64;
/// Dimensions of an inferred shape.
constexpr int64_t highestInferredRank = 64;
/// Symbols and operations in the expression of one size. A longer one gives way to a fresh symbol.
constexpr int longestSizeExpression = 96;
/// Likewise, in a sum of costs. Of a longer one, only the value at the assumed sizes is kept.
constexpr int longestCostExpression = 4000;
/// A larger result is left for run time.
constexpr int64_t maxFoldedBytes = int64_t(1) << 31;
/// A constant in memory is read during analysis only up to this many elements.
constexpr int64_t maxLoadedElements = 65'536;
/// A longer sequence of constants is left for run time, and so is a Loop over constants that makes more trips.
constexpr int64_t longestKnownSequence = 64;
constexpr int64_t maxUnrolledTrips = 64;
/// Recipes inside one another, and the elements that running them all once computes.
constexpr int deepestRecipe = 256;
constexpr int64_t maxRecipeWork = int64_t(1) << 34;
/// A recipe runs anew for each use of its result, so a chain of `Add(v, v)` doubles the runs at each link.
constexpr int64_t maxRecipeRuns = 1024;

} // namespace opscope
