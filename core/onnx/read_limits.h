// The most that a reader takes from a file. Each limit lies far above real use; past it the file is refused.
#pragma once

#include <cstdint>

namespace opscope {

/// How much of a file's beginning decides its format.
constexpr int64_t headBytes = 16 * 1024;

/// In all the graphs and functions of a model.
constexpr int64_t maxNodes = 2'000'000;
/// Nodes, attributes, tensors, declarations and the names in them, together.
constexpr int64_t maxParts = 20'000'000;
/// Graphs inside graphs.
constexpr int deepestFileNesting = 64;
/// A subgraph lies three messages, or brackets, below its holder, and the innermost has types and tensors in it.
constexpr int deepestMessages = 3 * deepestFileNesting + 32;
constexpr int64_t highestRank = 64;
/// The most that one protobuf message holds, and so the most for a tensor that is not in a data file.
constexpr int64_t maxMessageBytes = (int64_t{1} << 31) - 1;
/// Of small tensors in data files. Any number of them may name the same bytes, so the files' sizes set no bound.
constexpr int64_t maxLoadedBytes = 256 << 20;

// TensorFlow's files can describe much more than they hold.

/// In one shape.
constexpr int64_t maxElements = int64_t{1} << 36;
/// Of one node, and of all the nodes of a model.
constexpr int64_t maxOutputs = 100'000;
constexpr int64_t maxValues = 4'000'000;
/// By which the last string of a constant may fill it up.
constexpr int64_t maxRepeatedStringBytes = 4096;
/// A graph in text form and a checkpoint's index are read whole.
constexpr int64_t maxTextBytes = int64_t{1} << 30;
constexpr int64_t maxIndexBytes = 64 << 20;

} // namespace opscope
