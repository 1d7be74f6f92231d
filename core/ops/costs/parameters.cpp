#include "ops/costs/parameters.h"

#include "ops/costs/macs.h"
#include "ops/costs/tied_table.h"
#include "ops/schema/catalogue.h"

#include <algorithm>

namespace opscope {
namespace {

/// A `scale` on its own is a normalization's, and is learned.
bool namesBookkeeping(std::string_view role) {
    constexpr std::string_view names[] = {"absmax", "g_idx",  "scales",    "scaleA",
                                          "scaleB", "scaleY", "cos_cache", "sin_cache"};
    return std::ranges::count(names, role) > 0 || role.ends_with("_scale") || role.ends_with("_scales") ||
           role.starts_with("scale_") || role.find("zero_point") != std::string_view::npos;
}

bool isBookkeeping(const NodeView& view, const OperatorSchema& schema, size_t input) {
    const Node& node = view.node;
    if (node.op == "QLinearConcat")
        return input % 3 != 2;
    // ONNX Runtime's dynamic quantization multiplies the two scales in a node of its own.
    if (node.is("Mul") && input < 2 && view.has(1 - input)) {
        const NodeId other = view.inputValue(1 - input).producer;
        return other != noId && view.graph.nodes[other].is("DynamicQuantizeLinear");
    }
    const SchemaParameter* formal = parameterAt(schema.inputs, input);
    return formal && namesBookkeeping(formal->name);
}

bool mayHoldWeights(ElementType type) {
    return type != ElementType::Int64 && type != ElementType::Bool && type != ElementType::String;
}

} // namespace

bool isStored(const Model& working, const Graph& graph, const Value& value) {
    if (value.outer == noId)
        return value.constant && (value.producer == noId || graph.nodes[value.producer].is("Constant"));
    const Graph& outer = working.graphs[graph.parent.graph];
    return value.constant && isStored(working, outer, outer.values[value.outer]);
}

ParameterCounter::ParameterCounter(const Model& working, const NodeTable<char>& hasFault,
                                   const std::map<NodeRef, UsedPart>& padded)
    : m_working(working) {
    for (GraphId id = 0; id < std::ssize(working.graphs); ++id) {
        const Graph& graph = working.graphs[id];
        for (NodeId node = 0; node < std::ssize(graph.nodes); ++node) {
            if (!hasFault[{id, node}])
                noteRoles(graph, graph.nodes[node]);
        }
    }
    for (const auto& [ref, part] : padded) {
        const ValueId weights = working.node(ref).input(1);
        if (const Value* value = weights == noId ? nullptr : &working.value({ref.graph, weights});
            value && value->constant)
            m_counts[value->constant->identity()] = part.of(value->constant->count()).number().value_or(0);
    }
    for (const void* copy : copiesOfTiedTable(working))
        m_counts[copy] = 0;
}

void ParameterCounter::noteRoles(const Graph& graph, const Node& node) {
    const NodeView view{graph, node};
    const OperatorSchema* schema = nullptr;
    for (size_t input = 0; input < node.inputs.size(); ++input) {
        const Value* value = view.has(input) ? &view.inputValue(input) : nullptr;
        if (!value || !value->constant || !mayHoldWeights(value->constant->type()))
            continue;
        schema = schema ? schema : findSchema(node);
        if (!schema)
            return;
        if (isBookkeeping(view, *schema, input))
            m_counts.try_emplace(value->constant->identity(), 0);
        else if (const std::optional<int64_t> count = unpackedCount(view, input))
            m_counts[value->constant->identity()] = std::max<int64_t>(*count, 0);
    }
}

int64_t ParameterCounter::newIn(const Graph& graph, const Node& node) {
    int64_t count = 0;
    for (const ValueId input : node.inputs) {
        if (input == noId || !isStored(m_working, graph, graph.values[input]))
            continue;
        const Tensor& tensor = *graph.values[input].constant;
        if (!mayHoldWeights(tensor.type()) || !m_seen.insert(tensor.identity()).second)
            continue;
        const auto other = m_counts.find(tensor.identity());
        count = saturatedSum(count, other == m_counts.end() ? tensor.count() : other->second);
    }
    return count;
}

} // namespace opscope
