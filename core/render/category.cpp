#include "render/category.h"

#include "base/text.h"

#include <array>
#include <unordered_map>

namespace opscope {
namespace {

struct Family {
    const char* name;
    std::string_view operators; ///< Each is followed by a space.
};

/// In the order of Category.
constexpr std::array<Family, 9> families = {{
    {QT_TRANSLATE_NOOP("opscope::Text", "layer"),
     "Attention Conv ConvInteger ConvTranspose DeformConv Einsum GRU Gemm LSTM MatMul MatMulInteger QLinearConv "
     "QLinearMatMul RNN BatchMatMul BatchMatMulV2 Conv2D Conv2DBackpropInput Conv3D DepthwiseConv2dNative CONV_2D "
     "DEPTHWISE_CONV_2D FULLY_CONNECTED "},
    {QT_TRANSLATE_NOOP("opscope::Text", "activation"),
     "Celu Clip Elu Gelu HardSigmoid HardSwish Hardmax LeakyRelu LogSoftmax Mish PRelu Relu Selu Sigmoid Softmax "
     "Softplus Softsign Swish Tanh ThresholdedRelu Relu6 LOGISTIC PRELU RELU SOFTMAX TANH "},
    {QT_TRANSLATE_NOOP("opscope::Text", "normalization"),
     "BatchNormalization Dropout GroupNormalization InstanceNormalization LRN LayerNormalization LpNormalization "
     "MeanVarianceNormalization RMSNormalization FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 "
     "LOCAL_RESPONSE_NORMALIZATION "},
    {QT_TRANSLATE_NOOP("opscope::Text", "pooling"),
     "ArgMax ArgMin AveragePool GlobalAveragePool GlobalLpPool GlobalMaxPool LpPool MaxPool MaxUnpool ReduceL1 "
     "ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare "
     "RoiAlign TopK AvgPool Mean AVERAGE_POOL_2D MAX_POOL_2D MEAN "},
    {QT_TRANSLATE_NOOP("opscope::Text", "shape and data"),
     "Cast CastLike Concat Constant ConstantOfShape DepthToSpace Expand Flatten Gather GatherElements GatherND "
     "Identity Pad Range Reshape Resize ScatterElements ScatterND Shape Size Slice SpaceToDepth Split Squeeze Tile "
     "Transpose Trilu Unsqueeze Upsample ConcatV2 Const ExpandDims Fill GatherV2 Pack ResizeBilinear StridedSlice "
     "Unpack BATCH_TO_SPACE_ND CONCATENATION SPACE_TO_BATCH_ND STRIDED_SLICE "},
    {QT_TRANSLATE_NOOP("opscope::Text", "control flow"),
     "If Loop Scan SequenceMap Enter Exit LoopCond Merge NextIteration NoOp PartitionedCall StatefulPartitionedCall "
     "StatelessIf StatelessWhile Switch While "},
    {QT_TRANSLATE_NOOP("opscope::Text", "arithmetic"),
     "Abs Add And Ceil Cos CumSum Div Equal Erf Exp Floor Greater GreaterOrEqual Less LessOrEqual Log Max Min Mod Mul "
     "Neg Not Or Pow Reciprocal Round Sign Sin Sqrt Sub Sum Where Xor AddN AddV2 BiasAdd Maximum Minimum RealDiv "
     "Rsqrt Square ABS ADD EXP FLOOR LOG MAXIMUM MINIMUM MUL NEG SIN SUB "},
    {QT_TRANSLATE_NOOP("opscope::Text", "quantization"),
     "DequantizeLinear DynamicQuantizeLinear QuantizeLinear FakeQuantWithMinMaxVars DEQUANTIZE "},
    {QT_TRANSLATE_NOOP("opscope::Text", "other"), ""},
}};

} // namespace

Category categoryOf(std::string_view op) {
    static const auto known = [] {
        std::unordered_map<std::string_view, Category> categories;
        for (size_t index = 0; index < families.size(); ++index) {
            for (std::string_view rest = families[index].operators; !rest.empty();
                 rest.remove_prefix(rest.find(' ') + 1))
                categories.emplace(rest.substr(0, rest.find(' ')), static_cast<Category>(index));
        }
        return categories;
    }();
    const auto found = known.find(op);
    return found == known.end() ? Category::Other : found->second;
}

QString categoryText(Category category) {
    return Text::tr(families[static_cast<size_t>(category)].name);
}

} // namespace opscope
