// The most that a reader takes from a file. Each limit lies far above real use; past it the file is refused.
#pragma once

#include <cstdint>

namespace opscope {

/// In all the graphs and functions of a model.
constexpr int64_t mostNodes = 2'000'000;
/// Nodes, attributes, tensors, declarations and the names in them, together.
constexpr int64_t mostParts = 20'000'000;
/// Graphs inside graphs.
constexpr int deepestNesting = 64;
constexpr int64_t highestRank = 64;
/// The most that one protobuf message holds, and so the most for a tensor that is not in a data file.
constexpr int64_t mostMessageBytes = (int64_t{1} << 31) - 1;

} // namespace opscope
