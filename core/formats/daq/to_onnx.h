// A daq program in ONNX operators, computing what the runtime computes.
#pragma once

#include "formats/daq/program.h"
#include "ir/model.h"

namespace opscope {

/// Every tensor keeps its daq shape and type, so images are NHWC and a quantized layer stands between
/// DequantizeLinear and QuantizeLinear. Value i stands for operand i, and a node's origin is its layer's index.
/// A layer whose operands do not fit stays one node of the domain "daq"; an undefined operand becomes an input.
Model daqToOnnx(const daq::Program& program);

} // namespace opscope
