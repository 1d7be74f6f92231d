// From ONNX Runtime's assignment of its own, optimised graph to verdicts on the nodes of the user's file.
#pragma once

#include "run/inquiry.h"
#include "targets/ask/tagged_model.h"
#include "targets/assessment.h"

namespace opscope {

/// For a model that loads. `predicted` only tells a node that was dropped from one that was merged.
Judgement judgeByAssignment(const Document& document, const TaggedModel& tagged, const RuntimeAnswer& answer,
                            const Assessment& predicted);

/// One for each group that the provider took in the main graph. One that holds only nodes of the runtime's making, such
/// as a Transpose for a layout, is empty.
std::vector<std::vector<NodeId>> assignedPartitions(const Document& document, const TaggedModel& tagged,
                                                    const RuntimeAnswer& answer, const NodeTable<Verdict>& verdicts);

} // namespace opscope
