// LiteRT as a format.
#include "base/data_file.h"
#include "formats/formats.h"
#include "formats/tflite/delegates/operands.h"
#include "formats/tflite/delegates/targets.h"
#include "formats/tflite/exporter.h"
#include "formats/tflite/runnable_model.h"
#include "formats/tflite/signatures.h"
#include "formats/tflite/tflite_reader.h"
#include "formats/tflite/translation/tflite_document.h"
#include "formats/tflite/translation_check.h"

namespace opscope {
namespace {

bool looksLikeTflite(std::string_view head) {
    return head.size() >= 8 && head.substr(4, 4) == "TFL3";
}

SourceModel readTflite(const QString& path, const Progress& progress) {
    return tflite::readFile(std::make_shared<const DataFile>(path), progress);
}

Document analyzeTflite(Model source, const ModelOptions& options, const Progress& progress) {
    return tflite::analyzeModel(std::make_shared<const Model>(std::move(source)), options, progress);
}

std::map<std::string_view, std::vector<std::string_view>> kindredBuiltins() {
    return {
        {"Conv",
         {"BATCH_MATMUL", "CONV_2D", "CONV_3D", "CONV_3D_TRANSPOSE", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED",
          "TRANSPOSE_CONV"}},
        {"LSTM",
         {"BIDIRECTIONAL_SEQUENCE_LSTM", "BIDIRECTIONAL_SEQUENCE_RNN", "SVDF", "UNIDIRECTIONAL_SEQUENCE_LSTM",
          "UNIDIRECTIONAL_SEQUENCE_RNN"}},
        {"Relu",
         {"ELU", "GELU", "HARD_SWISH", "LEAKY_RELU", "LOG_SOFTMAX", "LOGISTIC", "PRELU", "RELU", "RELU6", "RELU_0_TO_1",
          "RELU_N1_TO_1", "SOFTMAX", "TANH"}},
        {"LRN", {"L2_NORMALIZATION", "LOCAL_RESPONSE_NORMALIZATION"}},
        {"AveragePool", {"AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D"}},
        {"ReduceMean",
         {"ARG_MAX", "ARG_MIN", "MEAN", "REDUCE_ALL", "REDUCE_ANY", "REDUCE_MAX", "REDUCE_MIN", "REDUCE_PROD", "SUM"}},
        {"Reshape",
         {"BATCH_TO_SPACE_ND",
          "BROADCAST_TO",
          "CAST",
          "CONCATENATION",
          "DEPTH_TO_SPACE",
          "DYNAMIC_UPDATE_SLICE",
          "EMBEDDING_LOOKUP",
          "EXPAND_DIMS",
          "FILL",
          "GATHER",
          "GATHER_ND",
          "MIRROR_PAD",
          "PACK",
          "PAD",
          "PADV2",
          "RESHAPE",
          "RESIZE_BILINEAR",
          "RESIZE_NEAREST_NEIGHBOR",
          "REVERSE_V2",
          "SCATTER_ND",
          "SHAPE",
          "SLICE",
          "SPACE_TO_BATCH_ND",
          "SPACE_TO_DEPTH",
          "SPLIT",
          "SPLIT_V",
          "SQUEEZE",
          "STRIDED_SLICE",
          "TILE",
          "TRANSPOSE",
          "UNPACK"}},
        {"If", {"CALL_ONCE", "IF", "STABLEHLO_COMPOSITE", "WHILE"}},
        {"Add",
         {"ABS",
          "ADD",
          "ADD_N",
          "CEIL",
          "COS",
          "DIV",
          "EQUAL",
          "EXP",
          "FLOOR",
          "FLOOR_DIV",
          "FLOOR_MOD",
          "GREATER",
          "GREATER_EQUAL",
          "LESS",
          "LESS_EQUAL",
          "LOG",
          "LOGICAL_AND",
          "LOGICAL_NOT",
          "LOGICAL_OR",
          "MAXIMUM",
          "MINIMUM",
          "MUL",
          "NEG",
          "NOT_EQUAL",
          "POW",
          "ROUND",
          "RSQRT",
          "SELECT",
          "SELECT_V2",
          "SIGN",
          "SIN",
          "SQRT",
          "SQUARE",
          "SQUARED_DIFFERENCE",
          "SUB"}},
        {"QuantizeLinear", {"DENSIFY", "DEQUANTIZE", "FAKE_QUANT", "QUANTIZE"}}};
}

Frontend tfliteFrontend() {
    return {.format = tflite::formatFacts.name,
            .patterns = "*.tflite *.TFLITE *.lite",
            .recognises = looksLikeTflite,
            .read = readTflite,
            .analyze = analyzeTflite,
            .runnable = [](const Document& document) -> std::unique_ptr<Runnable> {
                return tflite::runnableInLiteRt(document);
            },
            .verifyTranslation = tflite::verifyTranslation,
            .kindredOperators = kindredBuiltins(),
            .operandNames = tflite::operandNames};
}

std::vector<FormatOption> tfliteOptions() {
    std::vector<FormatOption> options = tflite::exportOptions();
    options.push_back(
        {.name = "signature",
         .kind = FormatOption::Kind::Part,
         .help = Text::tr("The signature of a .tflite to take as the model, in place of its first subgraph"),
         .amend = [](SourceModel& source, const QString& name) {
             tflite::chooseSignature(source.model, name.toStdString());
         }});
    return options;
}

} // namespace

FormatPlugin tflitePlugin() {
    return {.frontend = tfliteFrontend(), .targets = tflite::liteRtTargets, .options = tfliteOptions};
}

} // namespace opscope
