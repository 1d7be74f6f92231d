// Between real numbers and quantization steps, in any opset.
#pragma once

#include "edit/rules/contrib/form_table.h"

namespace opscope::rewrite {

/// One scale and zero point, or a vector of either along `axis`. Those of a higher rank are broadcast.
struct StepGrid {
    ValueId scale = noId;
    ValueId zero = noId; ///< May be omitted.
    int64_t axis = 1;
};

/// Of a node that has a zero point right after the scale.
inline StepGrid gridAt(const Node& node, size_t scale, int64_t axis = 1) {
    return {node.input(scale), node.input(scale + 1), axis};
}

// By QuantizeLinear and DequantizeLinear where the opset can state them, and else by arithmetic.
ValueId dequantized(GraphBuilder& context, ValueId steps, StepGrid grid);
ValueId quantized(GraphBuilder& context, ValueId x, StepGrid grid, ElementType type);
ValueId dequantizedByArithmetic(GraphBuilder& context, ValueId steps, StepGrid grid);
ValueId quantizedByArithmetic(GraphBuilder& context, ValueId x, StepGrid grid, ElementType type);

/// What DequantizeLinear makes of these constants in opset 21, as a weight that is computed when it is read.
ValueId dequantizedWeight(GraphBuilder& context, const std::vector<ValueId>& inputs, std::vector<Attribute> attributes);

/// The product of two matrices of steps, in float32. The grid of the second may go by its columns.
ValueId integerProduct(GraphBuilder& context, ValueId first, StepGrid firstGrid, ValueId second, StepGrid secondGrid);

} // namespace opscope::rewrite
