// TensorFlow as a format: it is read, and not written.
#include "formats/formats.h"
#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/endpoints.h"
#include "formats/tensorflow/tensorflow_frontend.h"

namespace opscope {
namespace {

NodeRole roleOfNode(const Node& node) {
    using enum NodeRole;
    const std::string& op = node.op;
    if (op == "Identity" || op == "ReadVariableOp")
        return Alias;
    if (op == "Variable" || op == "VariableV2" || op == "VarHandleOp")
        return Variable;
    return op == "Const" ? Literal : op.starts_with("Placeholder") ? Input : Computes;
}

} // namespace

const FormatFacts tf::formatFacts{
    .name = tf::domain, .title = "TensorFlow", .needsTranslation = true, .feedsAnyValue = true, .roleOf = roleOfNode};

FormatPlugin tensorFlowPlugin() {
    return {{.format = tf::formatFacts.name,
             .patterns = "*.pb *.pbtxt *.meta *.index *.PB",
             .fileOf = tf::tensorFlowGraphPath,
             .recognises = tf::looksLikeTensorFlow,
             .read = tf::readTensorFlow,
             .analyze = tf::analyzeTensorFlow,
             .findValue = tf::findTensor,
             .kindredOperators = {
                 {"Conv",
                  {"BatchMatMul", "BatchMatMulV2", "Conv2D", "Conv2DBackpropInput", "Conv3D", "DepthwiseConv2dNative"}},
                 {"Relu", {"Relu6"}},
                 {"BatchNormalization", {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}},
                 {"AveragePool", {"AvgPool", "Mean"}},
                 {"Reshape",
                  {"ConcatV2", "Const", "ExpandDims", "Fill", "GatherV2", "Pack", "ResizeBilinear", "StridedSlice",
                   "Unpack"}},
                 {"If",
                  {"Enter", "Exit", "LoopCond", "Merge", "NextIteration", "NoOp", "PartitionedCall",
                   "StatefulPartitionedCall", "StatelessIf", "StatelessWhile", "Switch", "While"}},
                 {"Add", {"AddN", "AddV2", "BiasAdd", "Maximum", "Minimum", "RealDiv", "Rsqrt", "Square"}},
                 {"QuantizeLinear", {"FakeQuantWithMinMaxVars"}}}}};
}

} // namespace opscope
