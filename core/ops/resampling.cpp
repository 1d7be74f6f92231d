#include "ops/resampling.h"

#include <cmath>

namespace opscope {

bool ResizedAxis::isWhole() const {
    const double exactSize = static_cast<double>(scale) * static_cast<double>(size);
    return std::abs(exactSize - static_cast<double>(newSize)) <= 1e-6 * exactSize;
}

std::optional<float> resizeSource(std::string_view mode, const ResizedAxis& axis, int64_t output) {
    const auto position = static_cast<float>(output);
    const auto size = static_cast<float>(axis.size);
    const auto newSize = static_cast<float>(axis.newSize);
    if (mode == "asymmetric")
        return position / axis.scale;
    if (mode == "half_pixel" || mode == "pytorch_half_pixel")
        return mode == "half_pixel" || newSize > 1 ? (position + 0.5F) / axis.scale - 0.5F : 0;
    if (mode == "half_pixel_symmetric")
        return size / 2 * (1 - newSize / (axis.scale * size)) + (position + 0.5F) / axis.scale - 0.5F;
    if (mode == "tf_half_pixel_for_nn")
        return (position + 0.5F) / axis.scale;
    if (mode == "align_corners")
        return newSize > 1 ? position * (size - 1) / (newSize - 1) : 0;
    if (mode != "tf_crop_and_resize")
        return std::nullopt;
    if (newSize > 1)
        return axis.cropStart * (size - 1) + position * (axis.cropEnd - axis.cropStart) * (size - 1) / (newSize - 1);
    return 0.5F * (axis.cropStart + axis.cropEnd) * (size - 1);
}

std::optional<float> nearestCell(std::string_view mode, float source) {
    if (mode == "round_prefer_floor")
        return source == std::floor(source) + 0.5F ? std::floor(source) : std::round(source);
    if (mode == "round_prefer_ceil")
        return std::round(source);
    if (mode != "floor" && mode != "ceil")
        return std::nullopt;
    return mode == "floor" ? std::floor(source) : std::ceil(source);
}

} // namespace opscope
