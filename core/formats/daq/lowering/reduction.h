// Reducing a view along some of its axes, which stay with size 1.
#pragma once

#include "formats/daq/lowering/view.h"

namespace opscope::convert {

enum class Reduction { Sum, Mean, Max, Product };

/// `axes` are distinct and not negative.
View reduce(Reduction kind, View x, const std::vector<int64_t>& axes);

} // namespace opscope::convert
