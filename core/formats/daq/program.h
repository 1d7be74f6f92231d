// The contents of a .daq file as plain structs: what the converter builds, and what is read and written.
#pragma once

#include "ir/quant_params.h"
#include "ir/tensor.h"

#include <string_view>

namespace opscope::daq {

/// Android API levels.
constexpr int oldestApi = 27;
constexpr int newestApi = 29;

/// Numbered as in the file.
enum class LayerType : int8_t {
    Conv2d,
    AveragePool2d,
    MaxPool2d,
    Relu,
    Softmax,
    FullyConnected,
    Add,
    Concatenation,
    DepthwiseConv2d,
    BatchToSpace,
    SpaceToBatch,
    StridedSlice,
    Mul,
    Dequantize,
    LocalResponseNormalization,
    Tanh,
    Floor,
    Logistic,
    Prelu,
    Pow,
    Neg,
    Minimum,
    Maximum,
    Log,
    Abs,
    Exp,
    Sub,
};

/// Clamps a layer's result to nothing, [0, inf), [-1, 1] or [0, 6].
enum class FuseCode : int8_t { None, Relu, Relu1, Relu6 };

/// "CONV_2D".
std::string_view layerName(LayerType type);
/// The first API level at which the stock runtime loads the type.
int minimumApi(LayerType type);
bool hasFuseCode(LayerType type);

using OperandId = int32_t; ///< In Program::operands.

struct Operand {
    std::string name;
    Dims shape;
    ElementType type = ElementType::Float32; ///< Float32, UInt8, or Int32 for a quantized bias.
    std::optional<QuantParams> quantization;
    std::optional<Tensor> data; ///< Set for an initializer, with the operand's type and element count.
};

/// How a convolution or a pool moves along one axis.
struct WindowAxis {
    int64_t kernel = 1; ///< For a convolution, the weight's size along this axis.
    int64_t stride = 1;
    int64_t padBefore = 0;
    int64_t padAfter = 0;
    int64_t dilation = 1;
};

struct Layer {
    LayerType type = LayerType::Add;
    /// In the order of the file's fields: input, weight, bias; input1, input2; and so on. A bias may be left off.
    std::vector<OperandId> inputs;
    OperandId output = -1;
    FuseCode fuse = FuseCode::None;

    WindowAxis y; ///< Convolutions and pools.
    WindowAxis x;
    bool nchw = false;
    int64_t depthMultiplier = 1;

    int64_t axis = 0; ///< Concatenation.

    float beta = 1; ///< Softmax and normalization.
    float alpha = 0;
    float bias = 0;
    int64_t radius = 0;

    Dims blockSizes; ///< Batch to space, and space to batch.
    Dims blockPads;

    Dims starts; ///< Strided slice.
    Dims ends;
    Dims strides;
    int32_t beginMask = 0;
    int32_t endMask = 0;
    int32_t shrinkMask = 0;
};

struct Program {
    std::vector<Operand> operands;
    std::vector<Layer> layers;
    std::vector<OperandId> inputs;
    std::vector<OperandId> outputs;
};

/// Multiply-accumulates of the convolutions and FULLY_CONNECTED layers.
int64_t countMacs(const Program& program);

} // namespace opscope::daq
