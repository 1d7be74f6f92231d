// Where the windows of a convolution or a pool lie, as ONNX Runtime has it, in any opset.
#pragma once

#include "ops/node_view.h"

namespace opscope {

enum class AutoPad { NotSet, Valid, SameUpper, SameLower };

/// One spatial axis. A ConvTranspose cuts its pads from its result.
struct SweptAxis {
    int64_t size = 1;   ///< Of the input; -1 if it is open.
    int64_t count = 1;  ///< Of the output; likewise.
    int64_t kernel = 1; ///< Likewise.
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t padBefore = 0; ///< Negative if the sweep starts inside the input.
    int64_t padAfter = 0;  ///< The last window may end before or after that.
    int64_t outputPadding = 0;

    bool isStatic() const { return size >= 0 && kernel > 0; }
    int64_t extent() const { return (kernel - 1) * dilation + 1; }
    bool isDilated() const { return extent() != kernel; }
    /// Where a tap of the window of one output lies; outside the input in the padding.
    int64_t position(int64_t output, int64_t tap) const { return output * stride + tap * dilation - padBefore; }
    /// How far the last window reaches beyond the input. Negative if it leaves some of the input out.
    int64_t overhang() const { return position(count - 1, kernel - 1) + 1 - size; }
    /// Sets the count and the pads as `SAME_UPPER` or `SAME_LOWER` does.
    void padToSame(AutoPad mode);
};

struct WindowGeometry {
    /// With `auto_pad` worked out where an axis is static, and as no padding elsewhere.
    std::vector<SweptAxis> axes;
    AutoPad autoPad = AutoPad::NotSet;
    bool roundsUp = false;      ///< A pool's `ceil_mode`.
    bool countsPadding = false; ///< An average's `count_include_pad`.
    /// Before opset 19, such an average also counts the cells that its last window has beyond the padding.
    bool countsOverhang = false;

    bool padsToSame() const { return autoPad == AutoPad::SameUpper || autoPad == AutoPad::SameLower; }
    /// Whether the strides are so far beyond the kernel that ONNX Runtime may crop the front, where ONNX does not pad.
    bool cropsToSame() const;
    /// One setting of all axes.
    Dims each(int64_t SweptAxis::* setting) const;
    /// In ONNX's order: before each axis, then after each.
    Dims pads() const;
};

/// An empty one is NOTSET.
AutoPad readAutoPad(const Node& node);
/// For Conv, ConvInteger, ConvTranspose and the pools. Throws Error if a setting is malformed or no window fits.
WindowGeometry readWindow(const NodeView& view);

} // namespace opscope
