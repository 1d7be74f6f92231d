// ONNX's quantization parameters as LiteRT's, and constants as steps.
#pragma once

#include "formats/tflite/lowering/builder.h"
#include "ops/node_view.h"

namespace opscope::tflite::lowering {

/// Of a QuantizeLinear or a DequantizeLinear with 8-bit steps and one positive, constant scale.
std::optional<QuantParams> gridOf(const NodeView& view);
/// Of a DequantizeLinear of a constant of at most 8 bits.
std::optional<SourceSteps> sourceStepsOf(const NodeView& view);

/// The nearest steps, as int8 or uint8. The grid is an int8's.
ValueId constantOnGrid(Builder& builder, ValueId constant, QuantParams grid, ElementType type);
/// The steps that the source gave a constant or, for a single number, some that hold it exactly.
std::optional<QuantParams> ownGridOf(const Builder& builder, ValueId constant);

struct LayerSteps {
    /// int8, with zero points of 0 and within ±127. Or, where only that keeps their values, uint8 on one grid; the
    /// layer's input and result are then uint8 too.
    ValueId weights = noId;
    ValueId bias = noId; ///< int32, at the input's scale times the weights'.
    bool isExact = true; ///< Otherwise the source's steps did not fit that form, and were rounded again.
};

/// The inverse of `asSigned`.
QuantParams gridAs(ElementType type, QuantParams grid);

/// `weights` must have SourceSteps, and `axis` counts their output channels. `bias` may be noId.
LayerSteps layerOnGrid(Builder& builder, ValueId weights, int64_t axis, ValueId bias, float inputScale);

} // namespace opscope::tflite::lowering
