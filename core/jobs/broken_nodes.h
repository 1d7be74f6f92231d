// Finding the nodes that the shapes and values which were given for a model do not fit.
#pragma once

#include "ops/document.h"

namespace opscope {

/// The document's faults, less those that its file has whatever is given. Throws Cancelled.
std::vector<NodeFault> faultsOfGivenShapes(const Document& document, const Progress& progress = {});

} // namespace opscope
