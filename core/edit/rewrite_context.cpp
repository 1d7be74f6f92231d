#include "edit/rewrite_context.h"

#include "ir/float16.h"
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

} // namespace

void declineOpenSize() {
    throw Decline("size-open", Text::tr("The size of its input is not static."),
                  {Text::tr("If that follows from an input of the model, give its shape, with %1."), {Means::Shape}});
}

void declineHalfPrecision(ElementType type) {
    if (isHalf(type))
        throw Decline("overflow", Text::tr("In half precision, its replacement could overflow where it does not."));
}

RewriteContext::RewriteContext(const Draft& draft, NodeRef at, int32_t opset)
    : GraphBuilder(m_patch, {.opset = opset, .inferrer = &m_inferrer}), m_draft(draft), m_at(at) {
    m_node = importNode(at.node);
}

ValueId RewriteContext::importValue(ValueId id) {
    const auto [entry, isNew] = m_imported.try_emplace(id, std::ssize(m_patch.values));
    if (isNew) {
        const ValueRef ref{m_at.graph, id};
        const Tensor* constant = m_draft.constantOf(ref);
        m_patch.addValue(
            {.name = m_draft.model().value(ref).name,
             .type = constant ? ValueType::tensor(constant->type(), constant->dims()) : m_draft.typeOf(ref),
             .constant = constant ? std::optional(*constant) : std::nullopt,
             .source = ref});
        if (const Terms* terms = m_draft.termsOf(ref))
            m_inferrer.assume(entry->second, *terms);
    }
    return entry->second;
}

Node RewriteContext::importNode(NodeId id) {
    Node node = m_draft.model().node({m_at.graph, id});
    node.origin = {{m_at.graph, id}};
    node.captures.clear();
    renumber(node, [this](ValueId value) { return importValue(value); });
    return node;
}

bool RewriteContext::isTied(ValueId value) const {
    return isOfModel(value) ? m_draft.isTied(modelValue(value)) : m_fromTied.contains(value);
}

std::optional<Node> RewriteContext::importIf(NodeId id, Operators ops) {
    const NodeRef at{m_at.graph, id};
    if (id == noId || !isOneOf(m_draft.model().node(at), ops) || !m_draft.isSound(at))
        return std::nullopt;
    return importNode(id);
}

std::optional<Node> RewriteContext::soleReader(ValueId value, Operators ops) {
    return importIf(isOfModel(value) ? m_draft.soleReader(modelValue(value)) : noId, ops);
}

std::vector<Node> RewriteContext::readers(ValueId value, Operators ops) {
    constexpr int maxReaders = 64; // Each of them may ask, and the time is to stay linear.
    std::vector<Node> found;
    if (!isOfModel(value) || readCount(value) > maxReaders)
        return found;
    NodeId last = noId;
    for (const NodeId id : m_draft.readers(modelValue(value))) {
        if (std::optional<Node> reader = importIf(std::exchange(last, id) == id ? noId : id, ops))
            found.push_back(std::move(*reader));
    }
    return found;
}

std::optional<Node> RewriteContext::producer(ValueId value, Operators ops) {
    return importIf(isOfModel(value) ? m_draft.model().value(modelValue(value)).producer : noId, ops);
}

std::optional<Node> RewriteContext::takeProducer(ValueId value, Operators ops) {
    std::optional<Node> node = producer(value, ops);
    if (node)
        cover(*node);
    return node;
}

void RewriteContext::absorb(const Node& node) {
    cover(node);
    m_absorbed.push_back(node);
}

void RewriteContext::moveTo(const Node& reader) {
    cover(m_node);
    m_node = reader;
    m_at = reader.origin.front();
}

void RewriteContext::roundOtherwise() const {
    const ValueId result = m_node.output(0);
    if (const NodeRef step = isOfModel(result) ? m_draft.stepAfter(modelValue(result)) : NodeRef(); step.isValid())
        throw Decline("rounding",
                      fill(Text::tr("Its replacement would round otherwise, which the %1 `%2` after it would show."),
                           m_draft.model().node(step).op, changeAt(m_draft.model(), step).where));
}

Types RewriteContext::outputTypes(GraphId subgraph) const {
    Types types;
    for (const ValueId output : m_draft.model().graphs[subgraph].outputs)
        types.push_back(m_draft.typeOf({subgraph, output}));
    return types;
}

bool RewriteContext::keeps(const Node& node) {
    if (GraphBuilder::keeps(node) || node.is("Constant"))
        return true;
    // A vector, such as a bias, is small beside the weight that it goes with.
    if (!node.is("DequantizeLinear") &&
        std::ranges::none_of(node.inputs, [this](ValueId input) { return isTied(input) && rank(input) > 1; }))
        return false;
    m_fromTied.insert(node.outputs.begin(), node.outputs.end());
    return true;
}

void RewriteContext::checkResultsOf(const Node& replaced) const {
    for (const ValueId output : replaced.outputs) {
        int64_t reads = readCount(output);
        for (const Node& absorbed : m_absorbed)
            reads -= std::ranges::count(absorbed.inputs, output);
        if (reads > 0 &&
            (m_patch.values[output].producer == noId || contradicts(type(output), m_draft.typeOf(modelValue(output)))))
            throw Error(Text::tr("Its replacement would not give `%1` as %2."), m_patch.values[output].name,
                        withoutMarks(m_draft.typeOf(modelValue(output))).text());
    }
}

Patch RewriteContext::takePatch() {
    checkResultsOf(m_node);
    std::vector<NodeId> absorbed;
    for (const Node& node : m_absorbed) {
        checkResultsOf(node);
        absorbed.push_back(node.origin.front().node);
    }
    if (m_patch.nodes.empty())
        throw Error(Text::tr("An input or output that it needs is omitted."));
    QStringList operators;
    for (const Node& node : m_patch.nodes)
        operators << toText(node.op);
    Change change = changeAt(m_draft.model(), m_at);
    change.after = operators.size() == 1 ? nodeText(m_patch.nodes.front()) : listText(std::move(operators));
    m_covered.insert(m_at.node);
    if (m_covered.size() > 1) {
        QStringList replaced;
        for (const NodeId id : m_covered)
            replaced << toText(m_draft.model().node({m_at.graph, id}).op);
        change.before = listText(std::move(replaced));
    }
    m_covered.erase(m_at.node);
    return {.at = m_at,
            .nodes = std::move(m_patch.nodes),
            .values = std::move(m_patch.values),
            .change = std::move(change),
            .covered = {m_covered.begin(), m_covered.end()},
            .absorbed = std::move(absorbed)};
}

} // namespace opscope::rewrite
