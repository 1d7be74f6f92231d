// Operator versions, and the releases that brought them. The facts are from op_version.cc and runtime_version.cc of
// Google's LiteRT (Apache-2.0), for the types and options that the lowering writes.
#include "formats/tflite/lowering/lowering.h"
#include "formats/tflite/lowering/passes.h"

#include <QVersionNumber>

#include <algorithm>

namespace opscope::tflite::lowering {
namespace {

struct Versioned {
    const Graph& graph;
    const Node& node;

    const Value& input(size_t index) const { return graph.values[node.inputs[index]]; }
    Dims dims(size_t index) const { return statedDims(input(index)); }
    bool has(ElementType type, size_t index = 0) const {
        return node.input(index) != noId && input(index).type.element == type;
    }
    bool casts(ElementType type) const { return has(type) || graph.values[node.outputs[0]].type.element == type; }
    bool sets(const char* option) const { return node.intOr(option, 0) != 0; }
};

using Condition = bool (*)(const Versioned&);

template <ElementType Type, size_t Input = 0>
bool reads(const Versioned& v) {
    return v.has(Type, Input);
}
template <ElementType Type>
bool casts(const Versioned& v) {
    return v.casts(Type);
}
template <size_t Rank>
bool isAboveRank(const Versioned& v) {
    return v.dims(0).size() > Rank;
}
bool broadcastsDeeply(const Versioned& v) {
    return v.dims(0) != v.dims(1) && std::max(v.dims(0).size(), v.dims(1).size()) > maxPortableRank;
}
bool multipliesUp(const Versioned& v) {
    const std::optional<QuantParams> first = quantParamsOf(v.input(0));
    const std::optional<QuantParams> second = quantParamsOf(v.input(1));
    const std::optional<QuantParams> result = quantParamsOf(v.graph.values[v.node.outputs[0]]);
    return first && second && result && first->scale * second->scale / result->scale >= 1;
}

struct Version {
    int32_t number = 1;
    const char* release = nullptr;
    Condition applies = nullptr; ///< Null for the last of an operator.
};

/// For each operator, the first that applies.
const std::map<std::string_view, std::vector<Version>>& versionTable() {
    using enum ElementType;
    constexpr Condition int8 = reads<Int8>;
    constexpr Condition boolean = reads<Bool>;
    constexpr Condition deep = isAboveRank<4>;
    const auto withInt8 = [](const char* first, const char* second) {
        return std::vector<Version>{{2, second, int8}, {1, first}};
    };
    const auto only = [](const char* release) { return std::vector<Version>{{1, release}}; };
    // clang-format off
    static const std::map<std::string_view, std::vector<Version>> table = {
        {"ABS", {{5, "2.12", reads<Int32>}, {1, "1.13"}}},
        {"ADD", {{4, "2.6", reads<Int64>}, {2, "1.14", int8}, {1, "1.5"}}},
        {"ARG_MAX", {{3, "2.9", boolean}, {1, "1.9"}}},
        {"ARG_MIN", {{3, "2.9", boolean}, {1, "1.9"}}},
        {"ATAN2", only("2.10")},
        {"AVERAGE_POOL_2D", withInt8("1.5", "1.14")},
        {"BATCH_MATMUL", withInt8("2.3", "2.3")},
        {"BITCAST", only("2.13")},
        {"BITWISE_XOR", only("2.13")},
        {"BROADCAST_TO", {{3, "2.5", int8}, {2, "2.5"}}},
        {"CAST", {{7, "2.17", casts<BFloat16>}, {5, "2.12", casts<Float64>}, {5, "2.12", casts<Float16>},
                  {4, "2.9", casts<UInt16>}, {3, "2.8", casts<Int8>}, {2, "2.7", casts<UInt32>}, {1, "1.5"}}},
        {"CONCATENATION", withInt8("1.5", "1.14")},
        {"CONV_2D", {{6, "2.9", [](const Versioned& v) { return v.dims(0).back() != v.dims(1).back(); }},
                     {3, "1.14", int8}, {1, "1.5"}}},
        {"CONV_3D", only("2.5")},
        {"CONV_3D_TRANSPOSE", only("2.6")},
        {"CUMSUM", only("2.4")},
        {"DEPTHWISE_CONV_2D", {{3, "1.14", int8},
                               {2, "1.12", [](const Versioned& v) {
                                    return v.node.intOr("dilation_w_factor", 1) * v.node.intOr("dilation_h_factor", 1) > 1; }},
                               {1, "1.5"}}},
        {"DEPTH_TO_SPACE", withInt8("2.1", "2.5")},
        {"DEQUANTIZE", {{3, "1.15", reads<Float16>}, {2, "1.14", int8}, {1, "1.13.1"}}},
        {"DIV", {{2, "2.3", broadcastsDeeply}, {1, "1.6"}}},
        {"DYNAMIC_UPDATE_SLICE", only("2.9")},
        {"FILL", {{2, "2.3", reads<Bool, 1>}, {1, "1.13"}}},
        {"FLOOR_DIV", {{2, "1.14", reads<Float32>}, {1, "1.14"}}},
        {"FULLY_CONNECTED", {{5, "2.0", [](const Versioned& v) { return v.sets("keep_num_dims"); }},
                             {4, "1.14", int8}, {1, "1.5"}}},
        {"GATHER", {{5, "2.5", [](const Versioned& v) { return v.sets("batch_dims"); }},
                    {3, "1.15", boolean}, {2, "1.14", int8}, {1, "1.6"}}},
        {"GATHER_ND", {{5, "2.16", boolean}, {1, "1.14"}}},
        {"GELU", withInt8("2.9", "2.9")},
        {"HARD_SWISH", only("1.15")},
        {"IF", only("1.15")},
        {"LOGISTIC", withInt8("1.14", "1.14")},
        {"MAXIMUM", {{3, "2.3", broadcastsDeeply}, {2, "1.14", int8}, {1, "1.14"}}},
        {"MAX_POOL_2D", withInt8("1.5", "1.14")},
        {"MEAN", withInt8("1.6", "1.14")},
        {"MINIMUM", {{3, "2.3", broadcastsDeeply}, {2, "1.14", int8}, {1, "1.14"}}},
        {"MIRROR_PAD", withInt8("1.13.1", "2.3")},
        {"MUL", {{5, "2.6", reads<Int64>}, {3, "1.15", multipliesUp}, {2, "1.14", int8}, {1, "1.5"}}},
        {"PAD", {{5, "2.20", boolean}, {4, "2.6", deep}, {2, "1.14", int8}, {1, "1.5"}}},
        {"PADV2", {{5, "2.20", boolean}, {4, "2.6", deep}, {2, "1.14", int8}, {1, "1.9"}}},
        {"RANDOM_STANDARD_NORMAL", only("2.8")},
        {"RANDOM_UNIFORM", only("2.8")},
        {"REDUCE_ALL", only("2.6")},
        {"REDUCE_MAX", withInt8("1.11", "1.14")},
        {"REDUCE_MIN", withInt8("1.11", "1.14")},
        {"RELU", withInt8("1.5", "2.1")},
        {"RELU6", withInt8("1.5", "1.14")},
        {"RELU_0_TO_1", only("2.10")},
        {"RESHAPE", only("1.5")},
        {"RESIZE_BILINEAR", {{3, "2.2", [](const Versioned& v) { return v.sets("half_pixel_centers"); }},
                             {2, "1.14", int8}, {1, "1.7"}}},
        {"RESIZE_NEAREST_NEIGHBOR", {{3, "2.3", [](const Versioned& v) {
                                          return v.sets("half_pixel_centers") || v.sets("align_corners"); }},
                                     {2, "1.14", int8}, {1, "1.13.1"}}},
        {"REVERSE_V2", {{3, "2.5", int8}, {2, "2.2", boolean}, {1, "1.14"}}},
        {"RIGHT_SHIFT", only("2.13")},
        {"SCATTER_ND", only("2.1")},
        {"SELECT", {{3, "2.12", deep}, {1, "1.14"}}},
        {"SELECT_V2", only("2.2")},
        {"SIGN", {{2, "2.12", reads<Int32>}, {1, "2.11"}}},
        {"SLICE", {{5, "2.5", deep}, {2, "1.14", int8}, {1, "1.14"}}},
        {"SOFTMAX", withInt8("1.5", "1.14")},
        {"SPACE_TO_DEPTH", withInt8("1.5", "1.14")},
        {"SPLIT", {{3, "1.14", reads<Int32, 1>}, {1, "1.5"}}},
        {"STRIDED_SLICE", {{4, "2.2", deep}, {3, "2.1", boolean}, {2, "1.14", int8}, {1, "1.6"}}},
        {"SUB", {{4, "2.4", reads<Int64>}, {3, "2.3", broadcastsDeeply}, {2, "1.14", int8}, {1, "1.6"}}},
        {"SUM", withInt8("1.10", "1.15")},
        {"TANH", withInt8("1.14", "1.14")},
        {"TRANSPOSE", {{8, "2.22", isAboveRank<6>}, {6, "2.12", isAboveRank<5>}, {4, "2.3", deep},
                       {3, "1.15", boolean}, {2, "1.14", int8}, {1, "1.6"}}},
        {"TRANSPOSE_CONV", {{4, "2.13", [](const Versioned& v) {
                                 return v.node.stringOr("fused_activation_function", "NONE") != "NONE"; }},
                            {3, "2.3"}}},
        {"UNPACK", {{3, "2.2", boolean}, {1, "1.11"}}},
        {"UNSORTED_SEGMENT_MAX", only("2.10")},
        {"UNSORTED_SEGMENT_MIN", only("2.11")},
        {"UNSORTED_SEGMENT_PROD", only("2.10")},
        {"UNSORTED_SEGMENT_SUM", only("2.10")},
        {"WHILE", only("1.15")}};
    // clang-format on
    return table;
}

Version versionOf(const Graph& graph, const Node& node) {
    const auto found = versionTable().find(node.op);
    if (found == versionTable().end())
        return {1, "1.14"}; // All the others that are written are at least so old.
    return *std::ranges::find_if(found->second,
                                 [&](const Version& each) { return !each.applies || each.applies({graph, node}); });
}

} // namespace

void setVersions(Model& model) {
    QVersionNumber newest(1, 5);
    for (Graph& graph : model.graphs) {
        for (Node& node : graph.nodes) {
            const Version version = versionOf(graph, node);
            node.opset = version.number;
            newest = std::max(newest, QVersionNumber::fromString(version.release));
        }
    }
    const QVersionNumber full(newest.majorVersion(), newest.minorVersion(), newest.microVersion());
    model.metadata.emplace_back(minRuntimeVersion, full.toString().toStdString());
}

} // namespace opscope::tflite::lowering
