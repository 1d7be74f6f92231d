// Which groups of nodes stay on a target, what crosses their boundaries, and what fixing an operator would gain.
#pragma once

#include "targets/assessment.h"

#include <limits>

namespace opscope {

/// For counts of MACs and bytes, which are never negative and saturate in a damaged model.
inline int64_t saturatedSum(int64_t first, int64_t second) {
    return first + std::min(second, std::numeric_limits<int64_t>::max() - first);
}

/// The values that cross a boundary in one direction. Constants do not cross.
struct Crossing {
    int64_t values = 0;
    int64_t bytes = 0;
    bool isExact = true; ///< False if a size is unknown, so that `bytes` is only a lower bound.
};

struct PartitionCost {
    int64_t nodes = 0;
    int64_t macs = 0;
    Crossing in;  ///< The model's inputs count.
    Crossing out; ///< So do its outputs.
};

/// What would change if the target took every node of one operator.
struct Gain {
    std::string op;
    int64_t nodes = 0; ///< Of the main graph, unsupported or unknown now.
    int64_t macs = 0;
    int64_t partitionsAfter = 0;
};

/// As the target's Partitioning says.
std::vector<std::vector<NodeId>> findPartitions(const Document& document, const Target& target,
                                                const NodeTable<Verdict>& verdicts);

/// One for each of the assessment's partitions.
std::vector<PartitionCost> partitionCosts(const Document& document, const Assessment& assessment);

/// The operators that block, best first: by the sum of the shares of nodes and of MACs that would be won and of
/// partitions that would go. Only the 64 with the most nodes are ranked.
std::vector<Gain> rankGains(const Document& document, const Assessment& assessment);

} // namespace opscope
