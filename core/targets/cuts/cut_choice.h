// Where to end a model so that a target is spared its last nodes, such as a detector's post-processing.
#pragma once

#include "targets/assessment.h"

namespace opscope {

struct ProposedCut {
    std::vector<ValueId> outputs; ///< Of the source's main graph.
    double macShare = 0;          ///< Of the model's, from 0 to 1, that the part before the cut has.
    int64_t bytes = 0;            ///< Of the outputs, with any open size as the costs assume it.
    int64_t nodesLeft = 0;        ///< After the cut, for the application to do.
};

/// Of the cuts before every node that the target refuses, one that keeps the most MACs; of those, one with the fewest
/// bytes in its outputs; and of those, the latest. Nothing unless the part before it has most of the model's MACs. If
/// the target refuses nothing, the arithmetic that follows the last layers takes the place of the refused nodes.
std::optional<ProposedCut> proposeCut(const Document& document, const Assessment& assessment);

/// The outputs of all that does not depend on these nodes of the source. Empty if that computes nothing.
std::vector<ValueId> outputsBefore(const Document& document, const std::vector<NodeRef>& nodes);

} // namespace opscope
