// What the converter takes on, so that no model can exhaust the machine.
#pragma once

#include <cstdint>

namespace opscope::convert {

/// The work of lowering one graph: about a million layers, or some seconds of listing positions.
constexpr int64_t maxWork = int64_t{1} << 30;
constexpr int64_t layerWork = 1024;
constexpr int64_t listedPositionWork = 8;
/// For a position, or an input of a layer, that stays in memory until the file is written.
constexpr int64_t keptNumberWork = 32;

/// The operations behind one constant, which run recursively. Further ones become layers.
constexpr int64_t maxRecipeSteps = 64;

} // namespace opscope::convert
