// How a LiteRT file is a Model. The reader and the lowering give one; the writer and the delegates take it.
//
// Graphs   `graphs[i]` is subgraph i, unless a signature was chosen (signatures.h).
//          Values pass by position, so nothing is captured. Several nodes may call one
//          graph, whose `parent` is one of them; calls never form a cycle. `signatures` are the file's.
// Values   `values[i]` is tensor i. The reader makes names unique and not empty. A value is constant if it has a
//          `constant`; a resource or a variant has `type.other`. A size that may change is a Dim that is not known. A
//          computed value with an empty shape and no `has_rank` has no shape.
// Nodes    In the order in which they run. `op` is the builtin's name ("CONV_2D") or the custom code, and `opset` is
//          the operator's version. An input of -1 is noId. Each is named after its first output.
// Options  Attributes under the schema's field names ("stride_w"). An enum is its member's name ("SAME", "RELU6",
//          "INT32"), a bool is 0 or 1, a list of numbers is ints or floats, bytes are a uint8 Tensor, and the index of
//          a subgraph ("then_subgraph_index") is a Subgraph. The reader gives every scalar of an options table,
//          defaults included, and none if the table is absent: LiteRT then takes all as 0. The writer gives the
//          schema's default to those that a node with other options lacks.
// Metadata `metadata` has the entries that are text, such as "min_runtime_version", and says what the others hold.
#pragma once

#include "ir/model.h"
#include "ir/quant_params.h"

namespace opscope::tflite {

inline constexpr FormatFacts formatFacts{.name = "tflite",
                                         .title = QT_TRANSLATE_NOOP("opscope::Text", "LiteRT, schema version %1"),
                                         .needsTranslation = true};
inline constexpr int64_t schemaVersion = 3;
inline constexpr const char* builtinDomain = "tflite";
inline constexpr const char* customDomain = "tflite.custom";
inline constexpr const char* defaultSignature = "serving_default";
/// The one custom operator of common models that LiteRT has a kernel for.
inline constexpr const char* detectionPostProcess = "TFLite_Detection_PostProcess";

/// The attribute with a custom operator's bytes. If they are a FlexBuffer map, the reader adds its entries as
/// attributes too, which the writer ignores.
inline constexpr const char* customOptions = "custom_options";
/// The attribute with the ids of the values that hold the scales of a fused operator's inner results.
inline constexpr const char* intermediates = "intermediates";

struct OperatorCode {
    std::string op;
    bool isCustom = false;
    int32_t version = 1;
};

/// What the reader saw of a file, beyond its graphs.
struct FileFacts {
    /// Also those that no node uses: LiteRT resolves them all.
    std::vector<OperatorCode> operatorCodes;
    /// Whether weights lie behind the FlatBuffer or in another file, where Micro does not look for them.
    bool hasWeightsOutside = false;
    /// The positions of the bytes that mark tensors as variables, or count those that an operator changes or has
    /// inside.
    Dims hiddenBytes;
    /// Every metadata entry as its bytes, which stay on disk.
    std::vector<std::pair<std::string, Tensor>> metadata;
};

/// Null for a model that was not read from a file.
inline const FileFacts* fileFactsOf(const Model& model) {
    return std::any_cast<FileFacts>(&model.formatData);
}

inline bool isBuiltin(const Node& node, std::string_view op) {
    return node.op == op && node.domain == builtinDomain;
}

inline bool isCustom(const Node& node) {
    return node.domain == customDomain;
}

/// Whether the node reads or writes a variable tensor, a resource variable or a hash table, or sets them up.
bool keepsState(const Graph& graph, const Node& node);

/// Nothing unless the value has exactly one scale.
std::optional<QuantParams> quantParamsOf(const Value& value);
std::shared_ptr<const Quantization> perTensor(QuantParams params);

/// The sizes that a runtime starts with, and that Micro trusts: an open size is 1 unless the file states another, and
/// a value without a shape has none.
Dims statedDims(const Value& value);
/// Gives the open sizes of the value's shape the numbers that `dims` has for them.
void stateDims(Value& value, const Dims& dims);

} // namespace opscope::tflite
