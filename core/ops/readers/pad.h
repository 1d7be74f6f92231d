// What a Pad adds and crops, in any opset.
#pragma once

#include "ops/node_view.h"

namespace opscope {

enum class PadMode { Constant, Edge, Reflect, Wrap };

/// A negative amount crops, and the padding is taken from what is left.
struct PaddedAxis {
    int64_t axis = 0;
    int64_t before = 0;
    int64_t after = 0;
};

struct Padding {
    PadMode mode = PadMode::Constant;
    std::vector<PaddedAxis> axes; ///< Those that the node names, in its order.
    int64_t rank = 0;
    bool fillsWithZeros = false; ///< False too if the value is computed.

    /// In ONNX's order: before every axis of the input, then after every axis.
    Dims pads() const;
    /// Whether it does what a convolution's own `pads` do.
    bool onlyAddsZerosAroundImage() const;
    /// The position in an axis of `size` that a position before, within or after it copies; -1 for the constant.
    int64_t source(int64_t position, int64_t size) const;
};

/// Nothing for a mode that ONNX lacks.
std::optional<PadMode> readPadMode(const Node& node);
/// Throws Error if a setting is malformed, or the pads or the axes are computed.
Padding readPad(const NodeView& view);

} // namespace opscope
