// ONNX's quantization parameters as LiteRT's, and constants as steps.
#pragma once

#include "formats/tflite/lowering/builder.h"
#include "ops/node_view.h"

namespace opscope::tflite::lowering {

/// Of a QuantizeLinear or a DequantizeLinear with 8-bit steps and one positive, constant scale.
std::optional<QuantParams> gridOf(const NodeView& view);
/// Of a DequantizeLinear of a constant of at most 8 bits.
std::optional<SourceSteps> sourceStepsOf(const NodeView& view);

/// An int8 constant: the nearest steps.
ValueId constantOnGrid(Builder& builder, ValueId constant, QuantParams grid);
/// The steps that the source gave a constant or, for a single number, some that hold it exactly.
std::optional<QuantParams> ownGridOf(const Builder& builder, ValueId constant);

struct LayerSteps {
    ValueId weights = noId; ///< int8, with zero points of 0 and within ±127.
    ValueId bias = noId;    ///< int32, at the input's scale times the weights'.
    bool isExact = true;    ///< Otherwise the source's steps did not fit that form, and were rounded again.
};

/// `weights` must have SourceSteps, and `axis` counts their output channels. `bias` may be noId.
LayerSteps layerOnGrid(Builder& builder, ValueId weights, int64_t axis, ValueId bias, float inputScale);

} // namespace opscope::tflite::lowering
