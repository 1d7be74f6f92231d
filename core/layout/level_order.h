// Runs the stages that need no sizes on every level, from the outermost inwards.
#pragma once

#include "layout/nesting.h"

namespace opscope::layered {

/// Afterwards each level has its layers, lanes, hops and order.
void orderLevels(Nesting& nesting, const Progress& progress);

} // namespace opscope::layered
