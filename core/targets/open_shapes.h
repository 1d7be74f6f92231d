// What inputs of open size mean for a runtime that needs static shapes: one problem, and nodes that wait for it.
#pragma once

#include "targets/assessment.h"

namespace opscope {

/// Of the problem that open sizes are for a target whose profile needs static shapes.
constexpr const char* openSizesCode = "input-sizes-open";

bool hasOpenInputs(const Document& document);

/// Takes the assessment of the nodes as they will be once the sizes are given. Adds the problem, and makes each node
/// that reads an open shape unsupported, with no finding, since the problem stands for them all.
void awaitSizes(const Document& document, Assessment& assessment);

} // namespace opscope
