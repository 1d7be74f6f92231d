// The colourings that a run gives: by range, by where NaNs arise, and by measured time.
#pragma once

#include "render/overlay.h"

#include <memory>

namespace opscope {

struct Observation;

constexpr const char* rangeOverlayId = "Range";
constexpr const char* nanOverlayId = "Nan";
constexpr const char* timeOverlayId = "Time";

std::vector<OverlaySource> runOverlays(const std::shared_ptr<const Observation>& run);
/// "45 µs", "12.3 ms", "1.5 s".
QString durationText(int64_t nanoseconds);

} // namespace opscope
