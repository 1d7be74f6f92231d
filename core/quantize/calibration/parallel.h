// Spreads independent pieces of work over the cores.
#pragma once

#include <cstddef>
#include <functional>

namespace opscope::quantize {

/// Calls `work` once with each index below `count`, in no fixed order. Passes on what one of the calls throws.
void forEachInParallel(size_t count, const std::function<void(size_t)>& work);

} // namespace opscope::quantize
