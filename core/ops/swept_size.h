// What a convolution or a pool makes of a size that may be open.
#pragma once

#include "ops/readers/window.h"

namespace opscope {

/// The result's size along `window.axes[place]`, where the input has `size`.
Dim sweptSize(const Node& node, const WindowGeometry& window, size_t place, const Dim& size);

} // namespace opscope
