// The colourings of a comparison. Both sides have the same scales.
#pragma once

#include "render/overlay.h"
#include "ui/compare/comparison_index.h"

namespace opscope {

constexpr const char* ownErrorId = "OwnError";
constexpr const char* totalErrorId = "TotalError";
constexpr const char* differencesId = "Differences";

/// Those by error are left out if nothing was run. The first is the one to open with.
std::vector<OverlaySource> errorOverlays(const std::shared_ptr<const ComparisonIndex>& index, int side);

} // namespace opscope
