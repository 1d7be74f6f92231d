// All that differs between two models as they are written.
#pragma once

#include "run/compare/node_difference.h"

namespace opscope::compare {

/// Ports, then opsets, then the nodes that have changed, and then those that only one model has.
std::vector<ModelChange> listChanges(const Sides& sides, const PortPairs& inputs, const PortPairs& outputs,
                                     const Pairing& pairing, const NodeDifferences& differences);
/// In the source models' terms, sorted.
std::vector<Both<NodeRef>> listPairedNodes(const Sides& sides, const Pairing& pairing);

} // namespace opscope::compare
