#include "ops/swept_size.h"

#include <algorithm>

namespace opscope {

Dim sweptSize(const Node& node, const WindowGeometry& window, size_t place, const Dim& size) {
    const SweptAxis& axis = window.axes[place];
    // ONNX Runtime pads a pool as if it were not dilated, and so gives less than the standard.
    if (window.padsToSame() && axis.isDilated() && axis.kernel > 0 && node.op.ends_with("Pool")) {
        const SizeExpr slack = (ceilDiv(size, axis.stride) - 1) * axis.stride + axis.kernel - axis.extent();
        const SizeExpr rounded = ceilDiv(slack, axis.stride);
        // Its division truncates.
        return Dim::of((window.roundsUp ? rounded : maxOf(floorDiv(slack, axis.stride), minOf(rounded, 0))) + 1);
    }
    if (axis.count >= 0 || size.isKnown())
        return {axis.count};
    const bool isTransposed = node.is("ConvTranspose");
    if (window.padsToSame() && !isTransposed)
        return axis.stride == 1 ? size : Dim::of(ceilDiv(size, axis.stride));
    if (axis.kernel <= 0)
        return {};
    const int64_t gain = axis.padBefore + axis.padAfter - axis.extent();
    if (isTransposed) {
        const int64_t extra = axis.outputPadding - gain - axis.stride;
        return Dim::of(size * axis.stride + (window.padsToSame() ? std::min<int64_t>(extra, 0) : extra));
    }
    if (axis.stride == 1 && gain == -1)
        return size;
    // Rounding up adds no window that starts in the padding.
    if (window.roundsUp)
        return Dim::of(ceilDiv(size + std::min(gain + axis.stride, axis.padBefore), axis.stride));
    const SizeExpr fitting = floorDiv(size + gain, axis.stride) + 1;
    if (!node.op.ends_with("Pool") || axis.stride == 1 || gain >= -1)
        return Dim::of(fitting);
    // A pool has one window that overhangs its input by less than a stride. No input of a pool is empty.
    const SizeExpr overhanging = gain + axis.stride >= 0 ? 1 : minOf(ceilDiv(size + gain, axis.stride) + 1, 1);
    return Dim::of(maxOf(fitting, overhanging));
}

} // namespace opscope
