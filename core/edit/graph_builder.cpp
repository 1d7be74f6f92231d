#include "edit/graph_builder.h"

#include "edit/opset/move_node.h"
#include "ir/refusal.h"
#include "ir/traversal.h"
#include "ops/size_marks.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace opscope {

void GraphBuilder::workFor(std::string name, Origin origin) {
    m_name = std::move(name);
    m_origin = std::move(origin);
}

ValueType GraphBuilder::type(ValueId value) const {
    if (value == noId)
        throw Error(Text::tr("An input or output that it needs is omitted."));
    return m_graph.values[value].type;
}

Dims GraphBuilder::sizes(ValueId value) const {
    const ValueType known = type(value);
    if (!known.shape)
        throw Error(Text::tr("The rank of `%1` is unknown."), m_graph.values[value].name);
    Dims result;
    for (const Dim& dim : *known.shape)
        result.push_back(dim.isKnown() ? dim.size : -1);
    return result;
}

Dims GraphBuilder::dims(ValueId value) const {
    if (const std::optional<Dims> known = type(value).dims())
        return *known;
    throw Error(Text::tr("The shape of `%1` is not static."), m_graph.values[value].name);
}

Tensor GraphBuilder::constant(ValueId value) const {
    if (!isConstant(value))
        throw Error(Text::tr("`%1` is not constant."), value == noId ? std::string() : m_graph.values[value].name);
    return *m_graph.values[value].constant;
}

ValueId GraphBuilder::addValue(std::string name) {
    return m_graph.addValue({.name = m_options.names ? m_options.names->make(name) : std::move(name)});
}

ValueId GraphBuilder::store(Tensor tensor, const std::string& role) {
    const ValueId value = newValue(role);
    m_graph.values[value].type = ValueType::tensor(tensor.type(), tensor.dims());
    m_graph.values[value].constant = std::move(tensor);
    return value;
}

ValueId GraphBuilder::number(double number, ValueId like) {
    const ValueId exact =
        store(Tensor::fromBytes(ElementType::Float64, {}, {reinterpret_cast<const char*>(&number), sizeof number}));
    return store(constant(add("Cast", {exact}, {{"to", static_cast<int64_t>(element(like))}})));
}

ValueId GraphBuilder::add(std::string op, std::vector<ValueId> inputs, std::vector<Attribute> attributes) {
    return addMany(std::move(op), std::move(inputs), std::move(attributes), 1)[0];
}

std::vector<ValueId> GraphBuilder::addMany(std::string op, std::vector<ValueId> inputs,
                                           std::vector<Attribute> attributes, size_t resultCount) {
    Node node{.name = m_name,
              .op = std::move(op),
              .opset = m_options.spelling,
              .inputs = std::move(inputs),
              .attributes = std::move(attributes)};
    std::vector<ValueId> results(resultCount);
    std::ranges::generate(results, [&] { return addValue(resultName(node)); });
    node.outputs = results;
    put(std::move(node));
    return results;
}

ValueId GraphBuilder::addChanged(Node node) {
    const ValueId result = addValue(resultName(node));
    node.outputs = {result};
    put(std::move(node));
    return result;
}

void GraphBuilder::put(Node node) {
    const bool mustStay = std::ranges::any_of(node.outputs, [this](ValueId output) { return isOfModel(output); });
    const bool mustMove = node.domain.empty() && node.opset != opset();
    if (node.origin.empty())
        node.origin = m_origin;
    const NodeId id = m_graph.addNode(std::move(node));
    if (m_options.inferrer && m_graph.nodes[id].subgraphs().empty() && !(mustStay && mustMove)) {
        if (const Findings found = m_options.inferrer->infer(m_graph, id); !found.fault.isEmpty()) {
            takeLastNode();
            throw Refusal(found.cause, withoutMarks(found.fault));
        }
        if (!mustStay && !keeps(m_graph.nodes[id])) {
            takeLastNode();
            return;
        }
    }
    if (mustMove) {
        const QScopedValueRollback spelling(m_options.spelling, commonSpelling);
        rewrite::moveNode(*this, takeLastNode());
    }
}

bool GraphBuilder::keeps(const Node& node) {
    return !isFolded(m_graph, node);
}

Node GraphBuilder::takeLastNode() {
    Node node = std::move(m_graph.nodes.back());
    m_graph.nodes.pop_back();
    for (const ValueId output : node.outputs) {
        if (output != noId)
            m_graph.values[output].producer = noId;
    }
    return node;
}

bool GraphBuilder::finish(const Node& replaced, ValueId value) {
    bind(replaced.output(0), value);
    return true;
}

void GraphBuilder::bind(ValueId output, ValueId value) {
    if (output == noId)
        return;
    if (value == noId || isOfModel(value) || m_graph.values[value].producer == noId) {
        put({.op = "Identity", .opset = opset(), .inputs = {value}, .outputs = {output}});
        return;
    }
    if (m_options.inferrer)
        m_graph.values[output].type = m_graph.values[value].type;
    m_graph.values[output].producer = std::exchange(m_graph.values[value].producer, noId);
    for (Node& node : std::span(m_graph.nodes).subspan(m_graph.values[output].producer)) {
        std::ranges::replace(node.inputs, value, output);
        std::ranges::replace(node.outputs, value, output);
    }
}

void removeAttribute(Node& node, std::string_view name) {
    std::erase_if(node.attributes, [name](const Attribute& attribute) { return attribute.name == name; });
}

void setInput(Node& node, size_t index, ValueId value) {
    node.inputs.resize(std::max(node.inputs.size(), index + 1), noId);
    node.inputs[index] = value;
    while (!node.inputs.empty() && node.inputs.back() == noId)
        node.inputs.pop_back();
}

} // namespace opscope
