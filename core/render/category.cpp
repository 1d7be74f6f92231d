// The colouring by broad kinds of operators.
#include "formats/formats.h"
#include "render/overlay.h"

#include <unordered_map>

namespace opscope {
namespace {

struct Category {
    const char* name;
    std::string_view operators; ///< ONNX's, each followed by a space.
};

constexpr auto categories = std::to_array<Category>({
    {QT_TRANSLATE_NOOP("opscope::Text", "layer"),
     "Attention Conv ConvInteger ConvTranspose DeformConv Einsum GRU Gemm LSTM MatMul MatMulInteger QLinearConv "
     "QLinearMatMul RNN "},
    {QT_TRANSLATE_NOOP("opscope::Text", "activation"),
     "Celu Clip Elu Gelu HardSigmoid HardSwish Hardmax LeakyRelu LogSoftmax Mish PRelu Relu Selu Sigmoid Softmax "
     "Softplus Softsign Swish Tanh ThresholdedRelu "},
    {QT_TRANSLATE_NOOP("opscope::Text", "normalization"),
     "BatchNormalization Dropout GroupNormalization InstanceNormalization LRN LayerNormalization LpNormalization "
     "MeanVarianceNormalization RMSNormalization "},
    {QT_TRANSLATE_NOOP("opscope::Text", "pooling"),
     "ArgMax ArgMin AveragePool GlobalAveragePool GlobalLpPool GlobalMaxPool LpPool MaxPool MaxUnpool ReduceL1 "
     "ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare "
     "RoiAlign TopK "},
    {QT_TRANSLATE_NOOP("opscope::Text", "shape and data"),
     "Cast CastLike Concat Constant ConstantOfShape DepthToSpace Expand Flatten Gather GatherElements GatherND "
     "Identity Pad Range Reshape Resize ScatterElements ScatterND Shape Size Slice SpaceToDepth Split Squeeze Tile "
     "Transpose Trilu Unsqueeze Upsample "},
    {QT_TRANSLATE_NOOP("opscope::Text", "control flow"), "If Loop Scan SequenceMap "},
    {QT_TRANSLATE_NOOP("opscope::Text", "arithmetic"),
     "Abs Add And Ceil Cos CumSum Div Equal Erf Exp Floor Greater GreaterOrEqual Less LessOrEqual Log Max Mean Min "
     "Mod Mul Neg Not Or Pow Reciprocal Round Sign Sin Sqrt Sub Sum Where Xor "},
    {QT_TRANSLATE_NOOP("opscope::Text", "quantization"), "DequantizeLinear DynamicQuantizeLinear QuantizeLinear "},
});

} // namespace

NodeOverlay categoryOverlay(const Document& document, const Assessment*, GraphId graph) {
    NodeOverlay overlay;
    std::unordered_map<std::string_view, size_t> classOfOp;
    for (size_t index = 0; index < categories.size(); ++index) {
        overlay.classes.push_back(
            {{Shade::Family::Series, static_cast<uint8_t>(index)}, Text::tr(categories[index].name)});
        for (std::string_view rest = categories[index].operators; !rest.empty(); rest.remove_prefix(rest.find(' ') + 1))
            classOfOp[rest.substr(0, rest.find(' '))] = index;
    }
    overlay.classes.push_back({{Shade::Family::Plain}, Text::tr("other")});
    for (const auto& [onnxOp, ownOps] : frontendOf(*document.source).kindredOperators) {
        for (const std::string_view op : ownOps)
            classOfOp[op] = classOfOp.at(onnxOp);
    }
    for (const Node& node : document.source->graphs[graph].nodes)
        overlay.classOf.push_back(classOfOp.try_emplace(node.op, categories.size()).first->second);
    return overlay;
}

} // namespace opscope
