#include "edit/rewrite_context.h"

#include "edit/opset/move_node.h"
#include "ir/traversal.h"
#include "ops/function_body.h"
#include "ops/size_marks.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

QString listText(QStringList operators) {
    constexpr qsizetype maxShown = 12;
    if (operators.size() > maxShown) {
        operators.resize(maxShown);
        operators << QStringLiteral("…");
    }
    return operators.join(", ");
}

QString nodesText(const std::vector<Node>& nodes) {
    if (nodes.size() == 1)
        return nodeText(nodes.front());
    QStringList operators;
    for (const Node& node : nodes)
        operators << toText(node.op);
    return listText(std::move(operators));
}

} // namespace

RewriteContext::RewriteContext(const Draft& draft, NodeRef at, int32_t opset)
    : m_draft(draft), m_at(at), m_opset(opset) {
    m_node = importNode(at.node);
}

ValueId RewriteContext::importValue(ValueId id) {
    if (id == noId)
        return noId;
    const auto [entry, isNew] = m_imported.try_emplace(id, std::ssize(m_graph.values));
    if (isNew) {
        const ValueRef ref{m_at.graph, id};
        const Tensor* constant = m_draft.constantOf(ref);
        m_graph.addValue(
            {.name = m_draft.model().value(ref).name,
             .type = constant ? ValueType::tensor(constant->type(), constant->dims()) : m_draft.typeOf(ref),
             .constant = constant ? std::optional(*constant) : std::nullopt});
        m_standsFor.push_back(id);
    }
    return entry->second;
}

Node RewriteContext::importNode(NodeId id) {
    Node node = m_draft.model().node({m_at.graph, id});
    node.origin = {{m_at.graph, id}};
    node.captures.clear();
    for (std::vector<ValueId>* list : {&node.inputs, &node.outputs}) {
        for (ValueId& value : *list)
            value = importValue(value);
    }
    return node;
}

ValueType RewriteContext::type(ValueId value) const {
    if (value == noId)
        throw Error(Text::tr("An input or output that it needs is omitted."));
    return m_graph.values[value].type;
}

int64_t RewriteContext::rank(ValueId value) const {
    return std::ssize(sizes(value));
}

Dims RewriteContext::sizes(ValueId value) const {
    const ValueType known = type(value);
    if (!known.shape)
        throw Error(Text::tr("The rank of `%1` is unknown."), m_graph.values[value].name);
    Dims result;
    for (const Dim& dim : *known.shape)
        result.push_back(dim.isKnown() ? dim.size : -1);
    return result;
}

Dims RewriteContext::dims(ValueId value) const {
    if (const std::optional<Dims> known = type(value).dims())
        return *known;
    throw Error(Text::tr("The shape of `%1` is not static."), m_graph.values[value].name);
}

Tensor RewriteContext::constant(ValueId value) const {
    if (!isConstant(value))
        throw Error(Text::tr("`%1` is not constant."), value == noId ? std::string() : m_graph.values[value].name);
    return *m_graph.values[value].constant;
}

bool RewriteContext::isStored(ValueId value) const {
    return isOfModel(value) && m_draft.isStored(modelValue(value));
}

bool RewriteContext::isOutput(ValueId value) const {
    return isOfModel(value) && m_draft.isOutput(modelValue(value));
}

int RewriteContext::readCount(ValueId value) const {
    return isOfModel(value) ? m_draft.readCount(modelValue(value)) : 0;
}

bool RewriteContext::isTied(ValueId value) const {
    return isOfModel(value) ? m_draft.isTied(modelValue(value)) : m_fromTied.contains(value);
}

std::optional<Node> RewriteContext::soleReader(ValueId value, std::string_view op) {
    const NodeRef reader{m_at.graph, isOfModel(value) ? m_draft.soleReader(modelValue(value)) : noId};
    if (reader.node == noId || !m_draft.model().node(reader).is(op) || !m_draft.isSound(reader))
        return std::nullopt;
    return importNode(reader.node);
}

std::optional<Node> RewriteContext::producer(ValueId value, std::string_view op) {
    const NodeId maker = isOfModel(value) ? m_draft.model().value(modelValue(value)).producer : noId;
    if (maker == noId || !m_draft.model().node({m_at.graph, maker}).is(op))
        return std::nullopt;
    return importNode(maker);
}

std::optional<Node> RewriteContext::takeProducer(ValueId value, std::string_view op) {
    std::optional<Node> node = producer(value, op);
    if (node)
        m_takenOperators.prepend(toText(op));
    return node;
}

void RewriteContext::roundOtherwise() const {
    const ValueId result = m_node.output(0);
    if (const NodeRef step = isOfModel(result) ? m_draft.stepAfter(modelValue(result)) : NodeRef(); step.isValid())
        throw Inexact(Text::tr("Its replacement would round otherwise, which the %1 `%2` after it would show."),
                      m_draft.model().node(step).op, m_draft.changeAt(step).where);
}

Types RewriteContext::outputTypes(GraphId subgraph) const {
    Types types;
    for (const ValueId output : m_draft.model().graphs[subgraph].outputs)
        types.push_back(m_draft.typeOf({subgraph, output}));
    return types;
}

std::optional<Graph> RewriteContext::functionBody(const Node& node) const {
    return expandFunctionBody(m_graph, node);
}

ValueId RewriteContext::newValue(std::string name) {
    m_standsFor.push_back(noId);
    return m_graph.addValue({.name = std::move(name)});
}

ValueId RewriteContext::store(Tensor tensor, std::string name) {
    const ValueId value = newValue(std::move(name));
    m_graph.values[value].type = ValueType::tensor(tensor.type(), tensor.dims());
    m_graph.values[value].constant = std::move(tensor);
    return value;
}

ValueId RewriteContext::integers(const Dims& numbers) {
    return store(Tensor::fromInts({std::ssize(numbers)}, numbers));
}

ValueId RewriteContext::number(double number, ValueId like) {
    const ValueId exact =
        store(Tensor::fromBytes(ElementType::Float64, {}, {reinterpret_cast<const char*>(&number), sizeof number}));
    return store(constant(add("Cast", {exact}, {{"to", static_cast<int64_t>(element(like))}})));
}

ValueId RewriteContext::add(const char* op, std::vector<ValueId> inputs, Attributes attributes) {
    return addChanged({.op = op, .opset = spelling, .inputs = std::move(inputs), .attributes = std::move(attributes)});
}

ValueId RewriteContext::addChanged(Node node) {
    const ValueId result = newValue(node.op + "_output");
    node.outputs = {result};
    put(std::move(node));
    return result;
}

void RewriteContext::put(Node node) {
    const bool mustStay = std::ranges::any_of(node.outputs, [this](ValueId output) { return isOfModel(output); });
    const bool mustMove = node.domain.empty() && node.opset != m_opset;
    if (node.subgraphs().empty() && !(mustStay && mustMove)) {
        if (const QString fault = m_inferrer.infer(m_graph, m_graph.addNode(node)).fault; !fault.isEmpty())
            throw Error("%1", withoutMarks(fault));
        if (!mustStay && isFolded(m_graph, node)) {
            // A vector, such as a bias, is small beside the weight that it goes with.
            const auto isTiedMatrix = [this](ValueId input) { return isTied(input) && rank(input) > 1; };
            if (std::ranges::none_of(node.inputs, isTiedMatrix))
                return;
            m_fromTied.insert(node.outputs.begin(), node.outputs.end());
        }
    }
    if (mustMove)
        moveNode(*this, std::move(node));
    else
        m_nodes.push_back(std::move(node));
}

bool RewriteContext::finish(const Node& replaced, ValueId value) {
    bind(replaced.output(0), value);
    return true;
}

void RewriteContext::bind(ValueId output, ValueId value) {
    if (output == noId)
        return;
    const auto gives = [value](const Node& node) { return std::ranges::count(node.outputs, value) > 0; };
    if (isOfModel(value) || std::ranges::none_of(m_nodes, gives)) {
        put({.op = "Identity", .opset = m_opset, .inputs = {value}, .outputs = {output}});
        return;
    }
    m_graph.values[output].type = m_graph.values[value].type;
    for (Node& node : m_nodes) {
        std::ranges::replace(node.inputs, value, output);
        std::ranges::replace(node.outputs, value, output);
    }
}

Patch RewriteContext::takePatch() {
    for (const ValueId output : m_node.outputs) {
        const auto gives = [output](const Node& node) { return std::ranges::count(node.outputs, output) > 0; };
        if (output != noId && readCount(output) > 0 &&
            (std::ranges::none_of(m_nodes, gives) || contradicts(type(output), m_draft.typeOf(modelValue(output)))))
            throw Error(Text::tr("Its replacement would not give `%1` as %2."), m_graph.values[output].name,
                        withoutMarks(m_draft.typeOf(modelValue(output))).text());
    }
    if (m_nodes.empty())
        throw Error(Text::tr("An input or output that it needs is omitted."));
    Change change = m_draft.changeAt(m_at, nodesText(m_nodes));
    if (!m_takenOperators.isEmpty())
        change.before = listText(m_takenOperators) + ", " + toText(m_node.op);
    return {m_at, std::move(m_nodes), std::move(m_graph.values), std::move(m_standsFor), std::move(change)};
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

} // namespace opscope::rewrite
