#include "targets/optimizer/runtime_graph.h"

#include "ir/traversal.h"
#include "targets/rules/node_facts.h"

#include <algorithm>

namespace opscope::optimizer {

bool isQuantize(const Node& node) {
    return std::string_view(node.op) == "QuantizeLinear";
}

bool isDequantize(const Node& node) {
    return std::string_view(node.op) == "DequantizeLinear";
}

RuntimeGraph::RuntimeGraph(Graph working, std::vector<bool> isConstant, int release)
    : m_graph(std::move(working)), m_release(release), m_lineages(m_graph.nodes.size()),
      m_workingNodes(static_cast<NodeId>(m_graph.nodes.size())), m_isConstant(std::move(isConstant)),
      m_isOutput(m_graph.values.size()), m_readCounts(m_graph.values.size()), m_reads(m_graph.values.size()) {
    for (const ValueId output : m_graph.outputs) {
        if (output != noId)
            m_isOutput[output] = true;
    }
    for (NodeId id = 0; id < m_workingNodes; ++id)
        addReads(id);
}

bool RuntimeGraph::is(NodeId id, std::string_view op) const {
    return isSound(id) && node(id).is(op);
}

bool RuntimeGraph::is(NodeId id, std::initializer_list<std::string_view> ops) const {
    return isSound(id) && std::ranges::any_of(ops, [&](std::string_view op) { return node(id).is(op); });
}

std::vector<NodeId> RuntimeGraph::order() {
    if (std::exchange(m_orderedRevision, m_revision) == m_revision)
        return m_order;
    enum class Mark : uint8_t { New, Opened, Listed };
    std::vector<Mark> marks(m_lineages.size());
    std::vector<NodeId> pending;
    m_order.clear();
    const auto isRead = [this](ValueId output) { return readCount(output) > 0; };
    for (NodeId id = 0; id < std::ssize(marks); ++id) {
        if (stays(id) && std::ranges::none_of(node(id).outputs, isRead))
            pending.push_back(id);
    }
    while (!pending.empty()) {
        const NodeId id = pending.back();
        if (marks[id] == Mark::New) {
            marks[id] = Mark::Opened;
            const int64_t first = std::ssize(pending);
            forEachRead(node(id), [&](ValueId value) {
                if (stays(producer(value)) && marks[producer(value)] == Mark::New)
                    pending.push_back(producer(value));
            });
            std::sort(pending.begin() + first, pending.end());
            continue;
        }
        if (std::exchange(marks[id], Mark::Listed) == Mark::Opened)
            m_order.push_back(id);
        pending.pop_back();
    }
    return m_order;
}

const ValueType& RuntimeGraph::type(ValueId value) const {
    static const ValueType unknown;
    return value == noId ? unknown : m_graph.values[value].type;
}

std::optional<Tensor> RuntimeGraph::elements(ValueId value) const {
    if (!isConstant(value))
        return std::nullopt;
    const std::optional<Tensor>& held = m_graph.values[value].constant;
    const bool isNumeric =
        held && (isFloating(held->type()) || isInteger(held->type()) || held->type() == ElementType::Bool);
    return isNumeric ? rules::readIfSmall(*held) : std::nullopt;
}

std::optional<double> RuntimeGraph::number(ValueId value) const {
    if (!isConstant(value) || !m_graph.values[value].constant || m_graph.values[value].constant->count() != 1)
        return std::nullopt;
    const std::optional<Tensor> held = elements(value);
    return held ? std::optional(held->doubles().front()) : std::nullopt;
}

std::optional<Dims> RuntimeGraph::integers(NodeId id, std::string_view name, size_t place) const {
    if (const auto* own = node(id).find<Dims>(name))
        return *own;
    if (input(id, place) == noId)
        return Dims();
    const std::optional<Tensor> held = elements(input(id, place));
    return held ? std::optional(held->ints()) : std::nullopt;
}

ValueId* RuntimeGraph::portOf(Read read) {
    std::vector<ValueId>& ports = read.place < 0 ? m_graph.nodes[read.node].captures : m_graph.nodes[read.node].inputs;
    const size_t place = read.place < 0 ? -1 - read.place : read.place;
    return place < ports.size() ? &ports[place] : nullptr;
}

void RuntimeGraph::addRead(ValueId value, Read read) {
    if (value == noId)
        return;
    ++m_readCounts[value];
    m_reads[value].push_back(read);
}

void RuntimeGraph::addReads(NodeId id) {
    for (int32_t place = 0; place < std::ssize(node(id).inputs); ++place)
        addRead(node(id).inputs[place], {id, place});
    for (int32_t place = 0; place < std::ssize(node(id).captures); ++place)
        addRead(node(id).captures[place], {id, -1 - place});
}

const std::vector<RuntimeGraph::Read>& RuntimeGraph::reads(ValueId value) {
    std::vector<Read>& list = m_reads[value];
    if (std::ssize(list) != m_readCounts[value]) {
        std::erase_if(list, [&](Read read) { return !portOf(read) || *portOf(read) != value; });
        std::sort(list.begin(), list.end());
        list.erase(std::unique(list.begin(), list.end()), list.end());
    }
    return list;
}

std::vector<NodeId> RuntimeGraph::readers(ValueId value) {
    std::vector<NodeId> ids;
    if (value != noId)
        std::ranges::transform(reads(value), std::back_inserter(ids), &Read::node);
    return ids;
}

NodeId RuntimeGraph::soleReader(ValueId value) {
    return readCount(value) == 1 && !isOutput(value) ? reads(value).front().node : noId;
}

ValueId RuntimeGraph::addValue(ValueType type) {
    m_isConstant.push_back(false);
    m_isOutput.push_back(false);
    m_readCounts.push_back(0);
    m_reads.emplace_back();
    return m_graph.addValue({.type = std::move(type)});
}

ValueId RuntimeGraph::addConstant(ValueType type, std::optional<Tensor> elements) {
    const ValueId value = addValue(std::move(type));
    m_isConstant[value] = true;
    m_graph.values[value].constant = std::move(elements);
    return value;
}

ValueId RuntimeGraph::addConstant(const Tensor& elements) {
    return addConstant(ValueType::tensor(elements.type(), elements.dims()), elements);
}

ValueId RuntimeGraph::addIntegers(const Dims& numbers) {
    return addConstant(Tensor::fromInts({std::ssize(numbers)}, numbers));
}

NodeId RuntimeGraph::addNode(Node node, NodeId cause) {
    if (node.opset == 0) {
        const bool isOwnDomain = m_graph.nodes[cause].domain == node.domain;
        const auto kin =
            isOwnDomain ? m_graph.nodes.begin() + cause : std::ranges::find(m_graph.nodes, node.domain, &Node::domain);
        node.opset = kin == m_graph.nodes.end() ? 1 : kin->opset;
    }
    const Lineage made{.awaitsShapes = m_lineages[cause].awaitsShapes,
                       .madeFor = cause < m_workingNodes ? cause : m_lineages[cause].madeFor};
    m_lineages.push_back(made);
    const NodeId id = m_graph.addNode(std::move(node));
    addReads(id);
    ++m_revision;
    return id;
}

NodeId RuntimeGraph::addScratchNode() {
    m_lineages.push_back({.fate = Fate::Folded});
    return m_graph.addNode({});
}

void RuntimeGraph::setAttribute(NodeId id, std::string name, AttributeValue value) {
    m_graph.nodes[id].setAttribute(std::move(name), std::move(value));
    m_lineages[id].isAltered = true;
}

void RuntimeGraph::setOperator(NodeId id, std::string op) {
    m_graph.nodes[id].op = std::move(op);
    m_graph.nodes[id].attributes.clear();
    ++m_revision;
}

void RuntimeGraph::setInput(NodeId id, size_t place, ValueId value) {
    std::vector<ValueId>& inputs = m_graph.nodes[id].inputs;
    inputs.resize(std::max(inputs.size(), place + 1), noId);
    addRead(value, {id, static_cast<int32_t>(place)});
    dropReads({std::exchange(inputs[place], value)});
}

void RuntimeGraph::setInputs(NodeId id, std::vector<ValueId> inputs) {
    for (int32_t place = 0; place < std::ssize(inputs); ++place)
        addRead(inputs[place], {id, place});
    dropReads(std::exchange(m_graph.nodes[id].inputs, std::move(inputs)));
}

ValueId RuntimeGraph::detachOutput(NodeId id, size_t place, ValueType type) {
    const ValueId fresh = addValue(std::move(type));
    m_graph.values[fresh].producer = id;
    m_graph.values[std::exchange(m_graph.nodes[id].outputs[place], fresh)].producer = noId;
    return fresh;
}

void RuntimeGraph::replaceUses(ValueId value, ValueId other) {
    for (const Read read : std::vector(reads(value))) {
        *portOf(read) = other;
        addRead(other, read);
    }
    if (m_isOutput[value]) {
        m_isOutput[value] = false;
        m_isOutput[other] = true;
    }
    m_readCounts[value] = 1;
    dropReads({value});
}

void RuntimeGraph::fuse(NodeId survivor, NodeId last, Fate fate) {
    const ValueId result = output(last);
    m_graph.values[result].producer = survivor;
    m_graph.values[std::exchange(m_graph.nodes[survivor].outputs[0], result)].producer = noId;
    if (fate == Fate::Merged)
        bequeath(last, survivor);
    dropReads(unlink(last, fate));
}

void RuntimeGraph::bequeath(NodeId id, NodeId heir) {
    m_lineages[id].heir = heir;
    if (id < m_workingNodes)
        m_lineages[heir].madeFor = noId;
}

void RuntimeGraph::fold(NodeId id) {
    for (const ValueId value : node(id).outputs) {
        if (value != noId) {
            m_isConstant[value] = true;
            m_graph.values[value].producer = noId;
        }
    }
    dropReads(unlink(id, Fate::Folded));
}

/// Returns what it read.
std::vector<ValueId> RuntimeGraph::unlink(NodeId id, Fate fate) {
    m_lineages[id].fate = m_lineages[id].heir == noId ? fate : Fate::Merged;
    std::vector<ValueId> read = std::exchange(m_graph.nodes[id].inputs, {});
    std::ranges::copy(std::exchange(m_graph.nodes[id].captures, {}), std::back_inserter(read));
    return read;
}

bool RuntimeGraph::isNeedless(NodeId id) const {
    return stays(id) && std::ranges::none_of(node(id).outputs,
                                             [this](ValueId value) { return readCount(value) > 0 || isOutput(value); });
}

/// Takes away one read of each.
void RuntimeGraph::dropReads(std::vector<ValueId> values) {
    ++m_revision;
    while (!values.empty()) {
        const ValueId value = values.back();
        values.pop_back();
        if (value != noId && --m_readCounts[value] == 0 && isNeedless(producer(value)))
            std::ranges::copy(unlink(producer(value), Fate::Folded), std::back_inserter(values));
    }
}

} // namespace opscope::optimizer
