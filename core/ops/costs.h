// What the nodes of a working graph cost. docs/costs.md says how each figure is counted.
#pragma once

#include "ops/document.h"

namespace opscope {

/// The multiply-accumulates of one run of a working node; 0 if it is folded or a needed size is unknown.
int64_t macsOf(const Graph& graph, const Node& node);

/// Whether the model's MACs are a lower bound, because a node that multiplies has a size that is not known, or
/// an operator is of another domain.
bool hasUncountedMacs(const Document& document);

/// Fills `costs` and `totalCost` from the working model.
void countCosts(Document& document);

} // namespace opscope
