// Operators whose result has the shape of an input: activations, conversions, and layers that give back what they take.

#include "ops/contrib/contrib_rules.h"
#include "ops/contrib/operands.h"

namespace opscope::contrib {
namespace {

/// All results, such as a mask beside the values.
template <size_t Input = 0>
std::optional<Types> keepingShape(const Operation& operation) {
    return Types(operation.node.outputs.size(), shaped(operation.shape(Input)));
}

/// Also for what is no tensor.
std::optional<Types> keepingType(const Operation& operation) {
    return Types{operation.type(0)};
}

std::optional<Types> withBias(const Operation& operation) {
    if (operation.has(1))
        agreedSize(operation, 1, shapeOfRank(operation, 1, 1)[0], lastSize(operation, 0));
    return keepingShape(operation);
}

/// One half of the last axis gates the other.
std::optional<Types> gatedByHalf(const Operation& operation) {
    Shape shape = shapeOfRank(operation, 0, 3);
    shape[2] = evenShare(operation, 0, agreedSize(operation, 1, shapeOfRank(operation, 1, 1)[0], shape[2]), 2);
    return Types{shaped(shape)};
}

std::optional<Types> withBitmask(const Operation& operation) {
    const std::optional<Shape>& shape = operation.shape(0);
    return Types{shaped(shape), shaped(Shape{shape ? Dim::of(ceilDiv(elementCountOf(*shape), 32)) : Dim()})};
}

std::optional<Types> quantizing(const Operation& operation) {
    return Types{{operation.has(2) ? operation.type(2).element : ElementType::UInt8, operation.shape(0)}};
}

std::optional<Types> dequantizingInOrder(const Operation& operation) {
    return Types{{elementAttribute(operation, "to"), operation.shape(0)}};
}

std::optional<Types> hashing(const Operation& operation) {
    return Types{
        {operation.intAttribute("positive") == 1 ? ElementType::UInt32 : ElementType::Int32, operation.shape(0)}};
}

} // namespace

ShapeRules sameShapeRules() {
    ShapeRules rules = {
        {"BiasAdd", withBias},
        {"BiasGelu", withBias},
        {"BiasSplitGelu", gatedByHalf},
        {"BitmaskBiasDropout", withBitmask},
        {"BitmaskDropout", withBitmask},
        {"DequantizeWithOrder", dequantizingInOrder},
        {"FastGelu", withBias},
        {"MurmurHash3", hashing},
        {"NGramRepeatBlock", keepingShape<1>},
        {"QuantizeLinear", quantizing},
        {"onnx.MemcpyFromHost", keepingType},
        {"onnx.MemcpyToHost", keepingType},
    };
    for (const char* key : {"BiasDropout",
                            "BiasSoftmax",
                            "DequantizeLinear",
                            "Gelu",
                            "Inverse",
                            "MoE",
                            "QLinearLeakyRelu",
                            "QLinearSigmoid",
                            "QMoE",
                            "QOrderedGelu",
                            "QOrderedLayerNormalization",
                            "QuantizeWithOrder",
                            "QuickGelu",
                            "SampleOp",
                            "onnx.Affine",
                            "onnx.DisentangledAttention_TRT",
                            "onnx.GRUUnit",
                            "onnx.ImageScaler",
                            "onnx.MeanVarianceNormalization",
                            "onnx.ParametricSoftplus",
                            "onnx.Scale",
                            "onnx.ScaledTanh",
                            "onnx.ThresholdedRelu"})
        rules.emplace(key, keepingShape<>);
    return rules;
}

} // namespace opscope::contrib
