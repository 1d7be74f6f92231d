// Dividing, for which daq has no layer.
#pragma once

#include "formats/daq/lowering/view.h"

namespace opscope::convert {

/// A product with the reciprocal, scaled where that would overflow. Where a Floor would show its last digit, it is
/// corrected to that of a true division.
View operator/(const View& dividend, const View& divisor);

} // namespace opscope::convert
