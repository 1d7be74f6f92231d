// Between float32 and float16. Ports keep their types, behind Casts.
#pragma once

#include "quantize/calibration/calibrate.h"

namespace opscope::quantize {

// Both take a prepared model. Values keep their names, and each node has its node of `prepared` as its origin.

/// Converts the chosen nodes as far as ONNX defines them for float16, but no arithmetic on sizes. Where the scheme's
/// activations are float32, only the weights of layers are halved, each behind a Cast.
Model inFloat16(const Model& prepared, const Choices& choices);
/// Nothing if no node computes in float16.
std::optional<Model> inFloat32(const Model& prepared);

/// By node: whether it reads or gives a value that float16 cannot hold with room to spare, on these samples, or one
/// that would vanish in it. Throws as a Runner does.
std::vector<bool> nodesBeyondFloat16(const Model& prepared, const Samples& samples, const Progress& progress = {});

} // namespace opscope::quantize
