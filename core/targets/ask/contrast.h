// Where a runtime's own answer differs from what the target's profile predicts.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// Nodes of one operator that the runtime takes and the profile does not, or the other way round.
struct DifferingNodes {
    std::string op;
    Verdict predicted;
    std::vector<NodeRef> nodes; ///< In the source model.
};

struct Contrast {
    Assessment predicted;
    /// A node of which the runtime has said nothing is not among them.
    std::vector<DifferingNodes> differences;
    /// A sentence for each way in which the answer on the whole model differs, or else one that says that none does.
    QStringList summary;
    bool agrees = false;
};

Contrast contrastOf(const Document& document, const Assessment& asked, Assessment predicted);
/// Whether the runtime has answered for the node, and otherwise than the profile.
bool differsFromProfile(const Verdict& asked, const Verdict& predicted);
/// For such a node: what the runtime does, and what the profile says.
QString differenceText(const Verdict& predicted);

} // namespace opscope
