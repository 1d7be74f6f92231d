#include "quantize/float16.h"

#include "edit/editing.h"
#include "edit/graph_builder.h"
#include "ir/float16.h"
#include "ir/tensor_moves.h"
#include "ir/traversal.h"
#include "ops/schema/catalogue.h"
#include "quantize/calibration/model_runner.h"
#include "quantize/operators.h"

#include <cstring>

namespace opscope::quantize {
namespace {

Tensor convertedTo(const Tensor& tensor, ElementType type) {
    if (type == ElementType::Float32)
        return asFloat32(tensor);
    return Tensor::deferred(type, tensor.dims(), [tensor](std::span<char> into) {
        const std::vector<float> floats = tensor.floats();
        const std::vector<Float16> halves(floats.begin(), floats.end());
        std::memcpy(into.data(), halves.data(), into.size());
    });
}

/// Has nodes compute in another float type, with Casts where they meet nodes that do not.
class Retyper {
public:
    Retyper(const Model& prepared, ElementType from, ElementType to)
        : m_before(prepared.main()), m_from(from), m_to(to), m_model(prepared), m_graph(m_model.main()),
          m_builder(m_graph, {.opset = rewrite::opsetOf(prepared), .names = &m_names}),
          m_twins(m_before.values.size(), noId), m_mustStay(m_before.values.size()) {
        m_names.takeValueNames(m_model);
        for (const ValueId output : m_before.outputs)
            m_mustStay[output] = true;
        for (const Node& node : m_before.nodes) {
            for (const ValueId captured : node.captures)
                m_mustStay[captured] = true;
        }
    }

    /// Of a node that is in `onlyWeights`, the second input alone is stored in the other type.
    Model run(const std::vector<bool>& converts, const std::vector<bool>& onlyWeights) && {
        const rewrite::ReadCounts reads = rewrite::countReads(m_model);
        std::vector<Node> nodes = std::exchange(m_graph.nodes, {});
        for (NodeId id = 0; id < std::ssize(nodes); ++id) {
            m_origin = nodes[id].origin = {{mainGraph, id}};
            if (onlyWeights[id])
                nodes[id].inputs[1] = widenedWeights(nodes[id].inputs[1]);
            const bool isConverted = converts[id] && canConvert(nodes[id]);
            addNode(std::move(nodes[id]), isConverted);
        }
        rewrite::finishEdit(m_model, reads);
        return std::move(m_model);
    }

private:
    bool isOfOldType(ValueId value) const {
        return value != noId && value < std::ssize(m_before.values) && m_before.values[value].type.element == m_from;
    }

    bool takesNewType(const SchemaParameter* parameter) const {
        return parameter && std::ranges::count(parameter->types, m_to, elementOfSchemaType) > 0;
    }

    /// Each result must follow an input into the new type, and none may be a sequence, which would follow too.
    bool canConvert(const Node& node) const {
        const OperatorSchema* schema = findSchema(node);
        if (!schema || !node.subgraphs().empty())
            return false;
        std::set<std::string_view> converted;
        for (size_t place = 0; place < node.inputs.size(); ++place) {
            const SchemaParameter* parameter = parameterAt(schema->inputs, place);
            if (node.inputs[place] != noId && m_before.values[node.inputs[place]].type.other)
                return false;
            if (isOfOldType(node.inputs[place]) && takesNewType(parameter))
                converted.insert(parameter->typeName);
        }
        for (size_t place = 0; place < node.outputs.size() && !node.is("Cast"); ++place) {
            const SchemaParameter* parameter = parameterAt(schema->outputs, place);
            if (node.outputs[place] != noId && m_before.values[node.outputs[place]].type.other)
                return false;
            if (isOfOldType(node.outputs[place]) && !(parameter && converted.contains(parameter->typeName)))
                return false;
        }
        return true;
    }

    ValueId newTwin(ValueId value, ElementType type) {
        m_builder.workFor(m_graph.values[value].name, m_origin);
        return m_builder.newValue(std::string(elementName(type)));
    }

    ValueId cast(ValueId input, ElementType type, ValueId output) {
        m_builder.put({.op = "Cast",
                       .opset = m_builder.opset(),
                       .inputs = {input},
                       .outputs = {output},
                       .attributes = {{"to", static_cast<int64_t>(type)}}});
        return output;
    }

    /// The value itself, or its twin of the other type.
    ValueId as(ValueId value, ElementType type) {
        if (m_graph.values[value].type.element == type)
            return value;
        if (m_twins[value] != noId)
            return m_twins[value];
        const ValueId twin = m_twins[value] = newTwin(value, type);
        if (!m_before.values[value].constant)
            return cast(value, type, twin);
        const Tensor constant = convertedTo(*m_before.values[value].constant, type);
        m_graph.values[twin].constant = constant.isSmall() ? constant.loaded() : constant;
        m_graph.values[twin].type = ValueType::tensor(type, constant.dims());
        return twin;
    }

    ValueId widenedWeights(ValueId weights) {
        const ValueId halves = as(weights, m_to);
        return cast(halves, m_from, newTwin(weights, m_from));
    }

    void addNode(Node node, bool isConverted) {
        const OperatorSchema* schema = isConverted ? findSchema(node) : nullptr;
        for (size_t place = 0; place < node.inputs.size() && !rewrite::isOneOf(node, {"Cast", "Shape", "Size"});
             ++place) {
            if (ValueId& input = node.inputs[place]; isOfOldType(input))
                input = as(input, schema && takesNewType(parameterAt(schema->inputs, place)) ? m_to : m_from);
        }
        std::vector<ValueId> staying;
        for (ValueId& output : isConverted ? std::span(node.outputs) : std::span<ValueId>()) {
            if (!isOfOldType(output) || (node.is("Cast") && m_mustStay[output]))
                continue;
            if (node.is("Cast"))
                node.setAttribute("to", static_cast<int64_t>(m_to));
            if (m_mustStay[output]) {
                staying.push_back(output);
                output = m_twins[staying.back()] = newTwin(output, m_to);
            } else {
                m_graph.values[output].type.element = m_to;
            }
        }
        m_graph.addNode(std::move(node));
        for (const ValueId output : staying)
            cast(m_twins[output], m_from, output);
    }

    const Graph& m_before;
    ElementType m_from;
    ElementType m_to;
    Model m_model;
    Graph& m_graph;
    NamePool m_names;
    GraphBuilder m_builder;
    Origin m_origin;
    std::vector<ValueId> m_twins;
    std::vector<bool> m_mustStay; ///< Outputs, and what subgraphs read.
};

/// Other data than the samples may reach further, so half the range is kept free. Below 1e-6 fewer than five bits are
/// left, as of the epsilon that keeps a division from zero.
bool isBeyondFloat16(const ValueSummary& summary) {
    const double magnitude = summary.largestMagnitude();
    return magnitude > largestNumber(ElementType::Float16) / 2 || (magnitude > 0 && magnitude < 1e-6);
}

} // namespace

Model inFloat16(const Model& prepared, const Choices& choices) {
    const Graph& graph = prepared.main();
    const std::vector<bool> isExact = exactNodes(graph);
    std::vector<bool> converts(graph.nodes.size());
    std::vector<bool> onlyWeights(graph.nodes.size());
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (choices[id] && choices[id]->activations.type == ElementType::Float16)
            converts[id] = !isExact[id];
        else if (choices[id])
            onlyWeights[id] = roleOf(graph, node) != Role::None && weightAxisOf(graph, node);
    }
    return Retyper(prepared, ElementType::Float32, ElementType::Float16).run(converts, onlyWeights);
}

std::optional<Model> inFloat32(const Model& prepared) {
    const Graph& graph = prepared.main();
    const auto computesHalves = [&](const Node& node) {
        return !node.is("Cast") && node.output(0) != noId &&
               graph.values[node.output(0)].type.element == ElementType::Float16;
    };
    if (std::ranges::none_of(graph.nodes, computesHalves))
        return std::nullopt;
    return Retyper(prepared, ElementType::Float16, ElementType::Float32)
        .run(std::vector(graph.nodes.size(), true), std::vector(graph.nodes.size(), false));
}

std::vector<bool> nodesBeyondFloat16(const Model& prepared, const Samples& samples, const Progress& progress) {
    const Graph& graph = prepared.main();
    std::vector<ValueSummary> summaries(graph.values.size());
    std::vector<ValueId> tapped;
    for (ValueId id = 0; id < std::ssize(graph.values); ++id) {
        const Value& value = graph.values[id];
        progress.throwIfCancelled();
        if (value.type.element == ElementType::Float32 && value.constant) {
            summaries[id] = summaryOf(*value.constant);
        } else if (value.type.element == ElementType::Float32 && value.producer != noId) {
            tapped.push_back(id);
        }
    }
    ModelRunner runner(progress);
    if (samples.count > 0 && !tapped.empty())
        runner.load(prepared, tapped);
    for (size_t sample = 0; sample < samples.count && !tapped.empty(); ++sample) {
        runner.setStage(Text::tr("Looking for overflows"), static_cast<double>(sample) / samples.count);
        const Tensors feeds = samples.at(sample);
        const std::vector<ValueSummary> found = runner.summarise(feeds);
        for (size_t place = 0; place < tapped.size(); ++place)
            summaries[tapped[place]] += found[place];
        for (size_t input = 0; input < feeds.size(); ++input) {
            if (feeds[input].type() == ElementType::Float32)
                summaries[graph.inputs[input]] += summaryOf(feeds[input]);
        }
    }
    std::vector<bool> isBeyond;
    for (const Node& node : graph.nodes) {
        const auto isOutside = [&](ValueId value) { return value != noId && isBeyondFloat16(summaries[value]); };
        // A bias that all but vanishes does no harm.
        const size_t checked =
            weightAxisOf(graph, node) && node.input(2) != noId && summaries[node.input(2)].largestMagnitude() < 1
                ? 2
                : node.inputs.size();
        isBeyond.push_back(std::any_of(node.inputs.begin(), node.inputs.begin() + checked, isOutside) ||
                           std::ranges::any_of(node.outputs, isOutside));
    }
    return isBeyond;
}

} // namespace opscope::quantize
