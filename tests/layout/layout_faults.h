// Checks a layout against what layout.h promises, by geometry alone.
#pragma once

#include "layout/layout.h"

#include <QString>

namespace opscope {

/// The first broken promise, or an empty string. Takes quadratic time.
QString findFault(const Diagram& diagram, const Layout& layout);

/// The pairs of segments that cross, of edges that leave different boxes.
int countEdgeCrossings(const Diagram& diagram, const Layout& layout);

} // namespace opscope
