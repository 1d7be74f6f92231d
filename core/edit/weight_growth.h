// Keeps folding from storing a weight twice, as it would the embedding that a language model also reads transposed.
#pragma once

#include "edit/draft.h"

#include <set>

namespace opscope::rewrite {

/// Of the nodes that `folds` marks, those that must stay: their results would take more room than the weights that
/// they free, since such a weight has several readers. Nodes that are joined by a weight are weighed together.
std::set<NodeRef> foldsThatCopyWeights(const Draft& draft, const NodeTable<char>& folds);

} // namespace opscope::rewrite
