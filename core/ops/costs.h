// What the nodes of a working graph cost. docs/costs.md says how each figure is counted.
#pragma once

#include "ops/document.h"

namespace opscope {

/// Fills `costs`, `totalCost` and `assumedSize` from the working model.
void countCosts(Document& document);

/// The sum over these source nodes.
Cost costOf(const Document& document, const std::vector<NodeRef>& nodes);

} // namespace opscope
