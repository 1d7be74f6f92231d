#include "report/constant_roles.h"

#include "ops/schema/catalogue.h"
#include "run/integer_inputs.h"

#include <algorithm>
#include <ranges>

namespace opscope::report {
namespace {

using Names = std::initializer_list<std::string_view>;

bool isAmong(std::string_view name, Names names) {
    return std::ranges::find(names, name) != names.end();
}

bool isAnyOf(const Node& node, Names ops) {
    return node.domain.empty() && isAmong(node.op, ops);
}

/// The name that ONNX gives to a node's input; empty for an operator that it does not define, where the same
/// name may mean another thing: the `scales` of MatMulNBits are weights.
std::string_view roleOf(const Node& node, size_t input) {
    const OperatorSchema* schema = findOnnxSchema(node);
    return schema && input < schema->inputs.size() ? std::string_view(schema->inputs[input].name) : std::string_view();
}

bool isSetting(const Node& node, std::string_view role) {
    return isAmong(role, {"shape", "axes", "starts", "ends", "steps", "pads", "split", "sizes", "size", "scales", "roi",
                          "repeats", "sequence_lens", "output_shape", "image_shape", "block_shape", "batch_indices"}) ||
           (node.is("OneHot") && role == "values") || node.is("ConstantOfShape");
}

bool computesSizes(const Node& node) {
    return isAnyOf(node, {"Add",     "Cast",     "Ceil",    "Concat", "Div",       "Equal",     "Floor",
                          "Gather",  "Identity", "Max",     "Min",    "Mod",       "Mul",       "Neg",
                          "Reshape", "Slice",    "Squeeze", "Sub",    "Transpose", "Unsqueeze", "Where"});
}

bool readsWeights(const Node& node) {
    return isAnyOf(node, {"BatchNormalization",
                          "Conv",
                          "ConvInteger",
                          "ConvTranspose",
                          "DeformConv",
                          "DequantizeLinear",
                          "Einsum",
                          "GRU",
                          "Gemm",
                          "GroupNormalization",
                          "InstanceNormalization",
                          "LSTM",
                          "LayerNormalization",
                          "MatMul",
                          "MatMulInteger",
                          "PRelu",
                          "QLinearConv",
                          "QLinearMatMul",
                          "RMSNormalization",
                          "RNN"});
}

} // namespace

ConstantRoles::ConstantRoles(const Model& model) {
    // Backwards, so that a value's readers come before the node that makes it.
    for (GraphId graph = std::ssize(model.graphs) - 1; graph >= 0; --graph) {
        for (const Node& node : model.graphs[graph].nodes | std::views::reverse) {
            for (size_t index = 0; index < node.inputs.size(); ++index)
                note(model, graph, node, index);
        }
    }
}

void ConstantRoles::note(const Model& model, GraphId graph, const Node& node, size_t index) {
    ValueRef ref{graph, node.inputs[index]};
    if (!ref.isValid())
        return;
    while (model.value(ref).outer != noId)
        ref = {model.graphs[ref.graph].parent.graph, model.value(ref).outer};
    const std::string_view role = roleOf(node, index);
    const ValueRef result{graph, node.output(0)};
    if (isSetting(node, role)) {
        m_settings.insert(ref);
    } else if (role.ends_with("_scale") || role.ends_with("zero_point")) {
        m_quantization.insert(ref);
    } else if (role == "indices") {
        m_steering.insert(ref);
        const int64_t size = std::max<int64_t>(itemsPicked({model.graphs[graph], node}, node.inputs[index]), 1);
        m_indexBounds[ref] = std::min(size, indexBound(ref).value_or(size));
    } else if (readsWeights(node)) {
        m_learned.insert(ref);
    } else if (computesSizes(node) && (m_settings.contains(result) || m_steering.contains(result))) {
        m_steering.insert(ref);
    }
}

bool ConstantRoles::isWeight(ValueRef ref, const Tensor& tensor) const {
    if (tensor.count() == 0 || m_settings.contains(ref))
        return false;
    // Scales for blocks are a coarse copy of the weights, and there are many of them.
    if (m_quantization.contains(ref))
        return tensor.count() > 1 && tensor.dims().size() > 1;
    if (m_learned.contains(ref) || tensor.count() > maxSettingItems)
        return true;
    // The node that takes a list of sizes may not be in the reproducer, or not be one of ONNX's.
    const bool looksLikeSizes = tensor.type() == ElementType::Int64 && tensor.dims().size() == 1;
    return tensor.count() > 1 && !looksLikeSizes && !m_steering.contains(ref);
}

std::optional<int64_t> ConstantRoles::indexBound(ValueRef ref) const {
    const auto found = m_indexBounds.find(ref);
    return found == m_indexBounds.end() ? std::nullopt : std::optional(found->second);
}

} // namespace opscope::report
