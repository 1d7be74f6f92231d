// Where Resize takes each output from. Coordinates are worked out in float32, in the order in which ONNX Runtime does
// it, because `nearest` depends on their last bit.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace opscope {

struct ResizedAxis {
    int64_t axis = 0;
    int64_t size = 1;
    int64_t newSize = 1;
    float scale = 1;
    float cropStart = 0;
    float cropEnd = 1;

    /// Whether the scale gives the new size without rounding.
    bool isWhole() const;
};

/// Where in the input an output position lies. Nothing for a `coordinate_transformation_mode` that ONNX lacks.
std::optional<float> resizeSource(std::string_view mode, const ResizedAxis& axis, int64_t output);
/// Nothing for a `nearest_mode` that ONNX lacks.
std::optional<float> nearestCell(std::string_view mode, float source);

} // namespace opscope
