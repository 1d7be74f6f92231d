// Which groups of nodes stay on a target, what crosses their boundaries, and what fixing an operator would gain.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// The values that cross a boundary in one direction. Constants do not cross.
struct Crossing {
    int64_t values = 0;
    Amount bytes;
};

struct PartitionCost {
    int64_t nodes = 0;
    Amount macs;
    Crossing in;  ///< The model's inputs count.
    Crossing out; ///< So do its outputs.
};

/// What would change if the target took every node of one operator.
struct Gain {
    std::string op;
    int64_t nodes = 0; ///< Of the main graph, unsupported or unknown now.
    Amount macs;
    int64_t partitionsAfter = 0;
};

/// As the target's Partitioning says, and in the runtime's own `flow` if that is known.
std::vector<std::vector<NodeId>> findPartitions(const Document& document, const Target& target,
                                                const NodeTable<Verdict>& verdicts, const Flow* flow = nullptr);

/// One for each of the assessment's partitions.
std::vector<PartitionCost> partitionCosts(const Document& document, const Assessment& assessment);

/// The operators that block, best first: by the sum of the shares of nodes and of MACs that would be won and of
/// partitions that would go. Only the 64 with the most nodes are ranked.
std::vector<Gain> rankGains(const Document& document, const Assessment& assessment);

} // namespace opscope
