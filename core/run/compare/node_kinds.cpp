#include "run/compare/node_kinds.h"

#include "ir/traversal.h"

#include <algorithm>
#include <set>

namespace opscope::compare {

bool isPlumbing(const Node& node) {
    static const std::set<std::string_view> operators = {"Cast",      "DequantizeLinear", "Dropout", "Flatten",
                                                         "Identity",  "QuantizeLinear",   "Reshape", "Squeeze",
                                                         "Transpose", "Unsqueeze"};
    return node.input(0) != noId && node.output(0) != noId && operators.contains(node.op);
}

bool isClamp(const Node& node) {
    return (node.is("Relu") || node.is("Clip")) && node.output(0) != noId;
}

bool isFoldable(const Graph& graph, const Node& node) {
    static const std::set<std::string_view> operators = {"Add", "BatchNormalization", "Div", "Mul", "Pad", "Sub"};
    return operators.contains(node.op) && node.output(0) != noId && computedReads(graph, node).size() == 1;
}

bool readsOnlyShape(const Node& node) {
    return node.is("Shape") || node.is("Size");
}

std::string_view familyOf(const Node& node) {
    static const std::map<std::string_view, std::string_view> families = {{"Clip", "Relu"},
                                                                          {"ConvInteger", "Conv"},
                                                                          {"DynamicQuantizeMatMul", "MatMul"},
                                                                          {"FusedConv", "Conv"},
                                                                          {"FusedGemm", "MatMul"},
                                                                          {"FusedMatMul", "MatMul"},
                                                                          {"Gemm", "MatMul"},
                                                                          {"GlobalAveragePool", "AveragePool"},
                                                                          {"GlobalMaxPool", "MaxPool"},
                                                                          {"MatMulInteger", "MatMul"},
                                                                          {"MatMulIntegerToFloat", "MatMul"},
                                                                          {"MatMulNBits", "MatMul"},
                                                                          {"QGemm", "MatMul"},
                                                                          {"Sum", "Add"},
                                                                          {"Upsample", "Resize"}};
    constexpr std::string_view onSteps = "QLinear";
    std::string_view op = node.op;
    if (op.starts_with(onSteps))
        op.remove_prefix(onSteps.size());
    const auto found = families.find(op);
    return found == families.end() ? op : found->second;
}

std::vector<ValueId> computedReads(const Graph& graph, const Node& node) {
    std::vector<ValueId> reads;
    forEachRead(node, [&](ValueId id) {
        if (!graph.values[id].constant)
            reads.push_back(id);
    });
    return reads;
}

ValueId weightOf(const Graph& graph, const Node& node) {
    ValueId largest = noId;
    for (const ValueId id : node.inputs) {
        if (id != noId && graph.values[id].constant &&
            (largest == noId || graph.values[id].constant->count() > graph.values[largest].constant->count()))
            largest = id;
    }
    return largest;
}

} // namespace opscope::compare
