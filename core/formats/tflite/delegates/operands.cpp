#include "formats/tflite/delegates/operands.h"

#include "base/text.h"

#include <unordered_map>

namespace opscope::tflite {
namespace {

/// Operators, and their inputs. A `#` marks one that decides the shape of the result, and a `*` one of many.
constexpr std::pair<const char*, const char*> operandRows[] = {
    {"CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED CONV_3D Convolution2DTransposeBias", "input weights bias"},
    {"TRANSPOSE_CONV CONV_3D_TRANSPOSE", "#output_shape weights input bias"},
    {"ADD SUB MUL DIV POW MAXIMUM MINIMUM SQUARED_DIFFERENCE FLOOR_DIV FLOOR_MOD ATAN2 BATCH_MATMUL EQUAL NOT_EQUAL "
     "LESS "
     "LESS_EQUAL GREATER GREATER_EQUAL LOGICAL_AND LOGICAL_OR BITWISE_XOR RIGHT_SHIFT",
     "input other"},
    {"CONCATENATION PACK ADD_N IF WHILE STABLEHLO_COMPOSITE", "*input"},
    {"PRELU", "input alpha"},
    {"SELECT SELECT_V2", "condition input other"},
    {"MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD REDUCE_ALL REDUCE_ANY", "input #axes"},
    {"ARG_MAX ARG_MIN EXPAND_DIMS", "input #axis"},
    {"CUMSUM", "input axis"},
    {"REVERSE_V2", "input axes"},
    {"TOPK_V2", "input #k"},
    {"RESHAPE BROADCAST_TO", "input #output_shape"},
    {"RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", "input #sizes"},
    {"TRANSPOSE", "input #perm"},
    {"SPLIT", "#axis input"},
    {"SPLIT_V", "input #sizes #axis"},
    {"SLICE", "input #begin #sizes"},
    {"STRIDED_SLICE", "input #begin #end #strides"},
    {"PAD PADV2 MIRROR_PAD", "input #paddings padding_value"},
    {"TILE", "input #multiples"},
    {"GATHER GATHER_ND", "input indices"},
    {"EMBEDDING_LOOKUP", "indices weights"},
    {"SCATTER_ND", "indices input #output_shape"},
    {"SPARSE_TO_DENSE", "indices #output_shape input default_value"},
    {"DYNAMIC_UPDATE_SLICE", "input update begin"},
    {"SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND", "input #block_shape #paddings"},
    {"FILL", "#output_shape input"},
    {"RANDOM_UNIFORM RANDOM_STANDARD_NORMAL", "#output_shape"},
    {"RANGE", "#input #limit #delta"},
    {"SEGMENT_SUM UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN UNSORTED_SEGMENT_PROD UNSORTED_SEGMENT_SUM",
     "#input #segment_ids #num_segments"},
    {"WHERE UNIQUE", "#input"},
    {"ONE_HOT", "indices #depth on_value off_value"},
    {"RFFT2D", "input #fft_length"},
    {"READ_VARIABLE ASSIGN_VARIABLE", "variable input"},
};

struct Operands {
    OperatorSchema schema;
    std::vector<bool> decidesShape;

    explicit Operands(const QString& inputs) {
        for (QString name : inputs.split(' ')) {
            using enum SchemaParameter::Option;
            decidesShape.push_back(name.startsWith('#'));
            const SchemaParameter::Option option = name.startsWith('*') ? Variadic : Single;
            schema.inputs.push_back({.name = name.remove('#').remove('*').toStdString(), .option = option});
        }
        schema.outputs.push_back({.name = "output"});
    }
};

const Operands& operandsOf(const Node& node) {
    static const Operands plain("input");
    static const auto byOp = [] {
        std::unordered_map<std::string, Operands> all;
        for (const auto& [ops, inputs] : operandRows) {
            for (const QString& op : QString(ops).split(' '))
                all.emplace(op.toStdString(), Operands(inputs));
        }
        return all;
    }();
    const auto found = byOp.find(node.op);
    return found == byOp.end() ? plain : found->second;
}

} // namespace

const OperatorSchema* operandNames(const Node& node) {
    return &operandsOf(node).schema;
}

bool decidesShape(const Node& node, size_t input) {
    const std::vector<bool>& marks = operandsOf(node).decidesShape;
    return input < marks.size() && marks[input];
}

} // namespace opscope::tflite
