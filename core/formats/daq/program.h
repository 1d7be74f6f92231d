// The contents of a .daq file as plain structs: what the converter builds, and what is read and written.
#pragma once

#include "ir/ids.h"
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

struct LayerTraits {
    std::string_view name; ///< "CONV_2D"
    int minimumApi;        ///< The first API level at which the stock runtime loads the type.
    size_t operandFields;  ///< 0 if its operands are one list.
    bool hasFuseCode;
    const char* onnxOp; ///< That computes it, but for the layout and the settings; null if none does.
};

const LayerTraits& traitsOf(LayerType type);

inline std::string_view layerName(LayerType type) {
    return traitsOf(type).name;
}

inline int minimumApi(LayerType type) {
    return traitsOf(type).minimumApi;
}

inline bool isPool(LayerType type) {
    return type == LayerType::AveragePool2d || type == LayerType::MaxPool2d;
}

inline bool isConvolution(LayerType type) {
    return type == LayerType::Conv2d || type == LayerType::DepthwiseConv2d;
}

inline bool hasWeights(LayerType type) {
    return isConvolution(type) || type == LayerType::FullyConnected;
}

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
    int64_t beginMask = 0;
    int64_t endMask = 0;
    int64_t shrinkMask = 0;

    NodeId owner = noId; ///< While converting, the working node that it was made for. No file holds it.
};

/// Calls `visit(setting, name)` for each field that follows the operands in the layer's table, in the order of daq.fbs.
/// The parts of a window and the fuse code are given no name.
template <typename AnyLayer, typename Visit>
void forEachSetting(AnyLayer& layer, Visit visit) {
    const auto unnamed = [&](auto&... settings) { (visit(settings, ""), ...); };
    if (isConvolution(layer.type) || isPool(layer.type))
        unnamed(layer.x.padBefore, layer.x.padAfter, layer.y.padBefore, layer.y.padAfter, layer.x.stride,
                layer.y.stride);
    if (isPool(layer.type))
        unnamed(layer.x.kernel, layer.y.kernel);
    if (layer.type == LayerType::DepthwiseConv2d)
        visit(layer.depthMultiplier, "depth_multiplier");
    if (traitsOf(layer.type).hasFuseCode)
        unnamed(layer.fuse);

    if (layer.type == LayerType::Conv2d) {
        unnamed(layer.nchw, layer.x.dilation, layer.y.dilation);
    } else if (layer.type == LayerType::Softmax) {
        visit(layer.beta, "beta");
    } else if (layer.type == LayerType::Concatenation) {
        visit(layer.axis, "axis");
    } else if (layer.type == LayerType::BatchToSpace) {
        visit(layer.blockSizes, "block_sizes");
    } else if (layer.type == LayerType::SpaceToBatch) {
        visit(layer.blockSizes, "block_sizes");
        visit(layer.blockPads, "pads");
    } else if (layer.type == LayerType::StridedSlice) {
        visit(layer.starts, "starts");
        visit(layer.ends, "ends");
        visit(layer.strides, "strides");
        visit(layer.beginMask, "begin_mask");
        visit(layer.endMask, "end_mask");
        visit(layer.shrinkMask, "shrink_axis_mask");
    } else if (layer.type == LayerType::LocalResponseNormalization) {
        visit(layer.radius, "radius");
        visit(layer.bias, "bias");
        visit(layer.alpha, "alpha");
        visit(layer.beta, "beta");
    }
}

struct Program {
    std::vector<Operand> operands;
    std::vector<Layer> layers;
    std::vector<OperandId> inputs;
    std::vector<OperandId> outputs;

    OperandId addOperand(Operand operand);
    /// By operand: the index of the layer that gives it, or noId.
    std::vector<int> producers() const;
    /// By operand: how often layers read it, plus how often it is an output.
    std::vector<int> readerCounts() const;
};

/// Multiply-accumulates of the convolutions and FULLY_CONNECTED layers.
int64_t countMacs(const Program& program);

} // namespace opscope::daq
