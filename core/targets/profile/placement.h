// The last steps before a runtime's partitions stand: the change of layout, and giving back the slight ones.
#pragma once

#include "targets/flow.h"
#include "targets/profile/preparation.h"

namespace opscope {

/// Of a node that is supported by way of its function body.
constexpr const char* expandedCode = "body-expanded";

using JudgeNode = std::function<Verdict(const Preparation&, NodeId)>;

struct Placement {
    Flow flow;
    /// That the change of layout has added a node which the target refuses. No node of the model is at fault.
    std::optional<Problem> problem;
};

/// Rewrites the preparation's own graph, and amends the verdicts of its nodes. `judge` is asked about new ones.
/// `expandsLate`: function bodies are offered only after all other nodes.
Placement placeNodes(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts,
                     const JudgeNode& judge, bool expandsLate);

} // namespace opscope
