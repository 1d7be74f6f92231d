// Whether a runtime has a kernel for a node: the operator, its version, its types and its limits.
#pragma once

#include "ir/verdict.h"
#include "targets/profile/profile.h"
#include "targets/rules/node_facts.h"

namespace opscope {

/// A node whose opset is newer than the runtime reads is judged at the newest that it does read: that is one problem
/// of the model, not one of each node.
Verdict checkKernel(const Profile& profile, const rules::NodeFacts& node);

/// Unsupported if the runtime takes function bodies from ONNX's library, and that has none at the node's opset.
std::optional<Verdict> checkBodyVersion(const Profile& profile, const Node& node);

/// One for each operator that the runtime accepts and then fails on, so that it does not load the model at all,
/// and for each that it miscomputes.
std::vector<Problem> loadProblems(const Profile& profile, const Model& model, const NodeTable<Verdict>& verdicts);

} // namespace opscope
