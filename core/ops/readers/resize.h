// Where Resize and Upsample take each output from, in any opset. Coordinates are worked out in float32, in the order in
// which ONNX Runtime does it, because `nearest` depends on their last bit.
#pragma once

#include "ops/node_view.h"

namespace opscope {

struct ResizedAxis {
    int64_t axis = 0;
    int64_t size = 1;    ///< -1 if it is open.
    int64_t newSize = 1; ///< Likewise.
    float scale = 1;     ///< NaN if it follows from a size that is open or 0.
    float cropStart = 0; ///< NaN if the mode crops and `roi` is computed or malformed.
    float cropEnd = 1;

    /// Whether the scale gives the new size without rounding.
    bool isWhole() const;
};

/// Under ONNX's names, as opset 11 and later ones would state them.
struct ResizeModes {
    std::string interpolation; ///< `mode`
    std::string coordinates;   ///< `coordinate_transformation_mode`
    std::string rounding;      ///< `nearest_mode`; empty for another interpolation.
    std::string aspectPolicy;  ///< `keep_aspect_ratio_policy`
    bool antialiases = false;
    bool roundsUpToShrink = false; ///< ONNX Runtime's way before opset 11.

    bool isNearest() const { return interpolation == "nearest"; }
    bool crops() const { return coordinates == "tf_crop_and_resize"; }
    // These two throw Error for a mode that ONNX lacks.
    /// Where in the input an output position lies.
    float source(const ResizedAxis& axis, int64_t output) const;
    float nearestCell(const ResizedAxis& axis, float position) const;
};

struct Resizing {
    ResizeModes modes;
    std::vector<ResizedAxis> axes; ///< Those that the node names, in its order.
};

ResizeModes readResizeModes(const Node& node);
size_t scalesInput(const Node& node);
/// Empty if the node is given sizes instead.
std::vector<float> readScales(const NodeView& view);
/// Throws Error if the scales or the sizes are malformed or computed.
Resizing readResize(const NodeView& view);

} // namespace opscope
