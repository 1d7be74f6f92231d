#include "edit/rewrite_context.h"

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
    : GraphBuilder(m_patch, {.opset = opset, .inferrer = &m_inferrer}), m_draft(draft), m_at(at) {
    m_node = importNode(at.node);
}

ValueId RewriteContext::importValue(ValueId id) {
    if (id == noId)
        return noId;
    const auto [entry, isNew] = m_imported.try_emplace(id, std::ssize(m_patch.values));
    if (isNew) {
        const ValueRef ref{m_at.graph, id};
        const Tensor* constant = m_draft.constantOf(ref);
        m_patch.addValue(
            {.name = m_draft.model().value(ref).name,
             .type = constant ? ValueType::tensor(constant->type(), constant->dims()) : m_draft.typeOf(ref),
             .constant = constant ? std::optional(*constant) : std::nullopt});
        m_standsFor.resize(m_patch.values.size(), noId);
        m_standsFor.back() = id;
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

bool RewriteContext::keeps(const Node& node) {
    if (GraphBuilder::keeps(node))
        return true;
    // A vector, such as a bias, is small beside the weight that it goes with.
    if (std::ranges::none_of(node.inputs, [this](ValueId input) { return isTied(input) && rank(input) > 1; }))
        return false;
    m_fromTied.insert(node.outputs.begin(), node.outputs.end());
    return true;
}

Patch RewriteContext::takePatch() {
    for (const ValueId output : m_node.outputs) {
        if (output != noId && readCount(output) > 0 &&
            (m_patch.values[output].producer == noId || contradicts(type(output), m_draft.typeOf(modelValue(output)))))
            throw Error(Text::tr("Its replacement would not give `%1` as %2."), m_patch.values[output].name,
                        withoutMarks(m_draft.typeOf(modelValue(output))).text());
    }
    if (m_patch.nodes.empty())
        throw Error(Text::tr("An input or output that it needs is omitted."));
    Change change = m_draft.changeAt(m_at, nodesText(m_patch.nodes));
    if (!m_takenOperators.isEmpty())
        change.before = listText(m_takenOperators) + ", " + toText(m_node.op);
    m_standsFor.resize(m_patch.values.size(), noId);
    return {m_at, std::move(m_patch.nodes), std::move(m_patch.values), std::move(m_standsFor), std::move(change)};
}

} // namespace opscope::rewrite
