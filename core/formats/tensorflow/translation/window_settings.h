// ONNX's attributes for a window that sweeps an image by TensorFlow's rules, which are LiteRT's too.
#pragma once

#include "formats/tensorflow/translation/translation_context.h"
#include "ops/readers/window.h"

namespace opscope::tf {

/// Far above any real window or padding, and low enough for products of two.
constexpr int64_t largestWindow = 1 << 24;

/// Each has one number for each spatial axis.
WindowGeometry windowOf(const Dims& kernel, const Dims& strides, const Dims& dilations);
/// For the window and the node's `padding` over a planar image, whose size need not be known.
Settings windowSettings(TranslationContext& call, const WindowGeometry& window, ValueId nchw);
/// For the ConvTranspose of a planar image that such a window has made from one of `sizes`.
Settings undoingSettings(TranslationContext& call, const WindowGeometry& window, ValueId nchw, const Dims& sizes);
/// There is no attribute for groups: the filter is made for fewer channels than the image has.
int64_t groupCount(int64_t channels, int64_t filterChannels);

} // namespace opscope::tf
