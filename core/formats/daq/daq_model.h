// A .daq file as a source model, like a file of any other format, and in ONNX operators.
#pragma once

#include "formats/daq/program.h"
#include "formats/formats.h"

namespace opscope::daq {

constexpr std::string_view daqFormat = "daq";

/// Node i of a model that it reads is layer i of readProgram's program, and value i its operand i. Broken rules
/// are no error.
Frontend daqFrontend();

/// Every tensor keeps its daq shape and type, so images are NHWC and a quantized layer stands between
/// DequantizeLinear and QuantizeLinear. Value i stands for operand i, and a node's origin is its layer's index.
/// A layer whose operands do not fit stays one node of the domain "daq"; an undefined operand becomes an input.
Model daqToOnnx(const Program& program);

/// `kernel_shape`, `strides` and `pads` of a convolution or a pool.
std::vector<Attribute> windowAttributes(const Layer& layer);

} // namespace opscope::daq
