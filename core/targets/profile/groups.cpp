#include "targets/profile/groups.h"

#include "targets/profile/kernel_check.h"
#include "targets/rules/check.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

using Port = NodePattern::Port;

class GroupMatcher {
public:
    GroupMatcher(const Profile& profile, const NodeGroup& group, Preparation& preparation,
                 const std::vector<bool>& isGrouped)
        : m_profile(profile), m_group(group), m_preparation(preparation), m_graph(*preparation.own),
          m_isGrouped(isGrouped) {}

    /// Nothing unless the group ends at this node.
    std::optional<Verdict> verdictAt(NodeId last) {
        if (!m_group.nodes.back().hasOperatorOf(m_graph.node(last)))
            return std::nullopt;
        m_bindings.assign(m_group.valueNames.size(), {});
        m_members.assign(m_group.nodes.size(), noId);
        m_verdict.reset();
        match(std::ssize(m_group.nodes) - 1, last);
        return m_verdict;
    }

    const std::vector<NodeId>& members() const { return m_members; }

private:
    struct Binding {
        ValueId value = noId;  ///< As a member reads or gives it.
        ValueId source = noId; ///< The same before it was quantized for the way between two units.
    };

    bool isUnit(NodeId id) const { return m_preparation.facts.isQuantized[id]; }

    ValueId sourceOf(ValueId value, NodeId reader) const {
        if (!isUnit(reader) || !m_graph.dequantizes(m_graph.producer(value)))
            return value;
        const ValueId stored = m_graph.input(m_graph.producer(value), 0);
        return m_graph.quantizes(m_graph.producer(stored)) ? m_graph.input(m_graph.producer(stored), 0) : stored;
    }

    bool isNumber(ValueId value, NodeId reader, double wanted) const {
        const bool isRounded = sourceOf(value, reader) != value;
        const std::optional<Tensor>& held = m_graph.graph().values[value].constant;
        if (!m_graph.isConstant(sourceOf(value, reader)) || !held || held->count() != 1 ||
            !(isFloating(held->type()) || isInteger(held->type())))
            return false;
        const std::optional<Tensor> read = rules::readIfSmall(*held);
        return read && std::abs(read->doubles().front() - wanted) <= std::abs(wanted) * (isRounded ? 1e-2 : 1e-3);
    }

    bool bind(const Port& port, ValueId value, ValueId source) {
        if (port.name == noId)
            return true;
        Binding& binding = m_bindings[port.name];
        if (binding.value == noId)
            binding = {value, source};
        return value != noId && binding.source == source;
    }

    bool bindPorts(const NodePattern& pattern, NodeId id, bool isSwapped) {
        for (size_t place = 0; place < pattern.inputs.size(); ++place) {
            const Port& port = pattern.inputs[place];
            const ValueId value = m_graph.input(id, isSwapped ? 1 - place : place);
            if (port.number ? value == noId || !isNumber(value, id, *port.number)
                            : !bind(port, value, sourceOf(value, id)))
                return false;
        }
        for (size_t place = 0; place < pattern.outputs.size(); ++place) {
            if (!bind(pattern.outputs[place], m_graph.output(id, place), m_graph.output(id, place)))
                return false;
        }
        return true;
    }

    bool mayBe(const NodePattern& pattern, NodeId id) const {
        if (!m_graph.stays(id) || m_isGrouped[id] || m_preparation.isRemoved[id] ||
            std::ranges::count(m_members, id) > 0 || !pattern.hasOperatorOf(m_graph.node(id)) ||
            m_group.quantized == (isUnit(id) ? NodeGroup::Quantized::No : NodeGroup::Quantized::Yes))
            return false;
        const std::vector<ValueId>& inputs = m_graph.node(id).inputs;
        return pattern.takesMore || std::all_of(inputs.begin() + std::min(inputs.size(), pattern.inputs.size()),
                                                inputs.end(), [](ValueId input) { return input == noId; });
    }

    /// A later node of the pattern has named one of its results.
    NodeId candidateFor(const NodePattern& pattern) const {
        for (const Port& output : pattern.outputs) {
            if (output.name != noId && m_bindings[output.name].source != noId)
                return m_graph.producer(m_bindings[output.name].source);
        }
        return noId;
    }

    /// Goes from the last node of the pattern to the first.
    bool match(int64_t place, NodeId id) {
        const NodePattern& pattern = m_group.nodes[place];
        if (!mayBe(pattern, id))
            return false;
        const bool commutes = pattern.inputs.size() == 2 && m_graph.is(id, {"Add", "Mul"});
        const std::vector<Binding> before = m_bindings;
        m_members[place] = id;
        for (const bool isSwapped : {false, true}) {
            if ((commutes || !isSwapped) && bindPorts(pattern, id, isSwapped) &&
                (place == 0 ? conclude() : match(place - 1, candidateFor(m_group.nodes[place - 1]))))
                return true;
            m_bindings = before;
        }
        m_members[place] = noId;
        return false;
    }

    bool staysInside(ValueId value, NodeId giver, int depth = 0) const {
        if (value == noId)
            return true;
        return !m_graph.isOutput(value) && std::ranges::all_of(m_preparation.facts.readers[value], [&](NodeId reader) {
            const bool passesOn =
                isUnit(giver) && (depth == 0 ? m_graph.quantizes(reader) : depth == 1 && m_graph.dequantizes(reader));
            return std::ranges::count(m_members, reader) > 0 ||
                   (passesOn && staysInside(m_graph.output(reader), giver, depth + 1));
        });
    }

    bool membersFit() const {
        for (size_t place = 0; place < m_members.size(); ++place) {
            const NodeId id = m_members[place];
            const auto isInner = [&](ValueId output) { return staysInside(output, id); };
            if (!m_group.sharesValues && place + 1 < m_members.size() &&
                !std::ranges::all_of(m_graph.node(id).outputs, isInner))
                return false;
            if (!meetsAll(m_group.nodes[place].conditions,
                          {m_graph.graph(), m_preparation.facts, id, findSchema(m_graph.node(id))}))
                return false;
        }
        return true;
    }

    rules::NodeFacts factsOf(Node node, const OperatorSchema* schema) {
        const NodeId scratch = m_preparation.scratch;
        m_graph.setScratchNode(scratch, std::move(node));
        m_preparation.facts.isQuantized[scratch] =
            std::ranges::any_of(m_members, [this](NodeId id) { return isUnit(id); });
        m_preparation.facts.awaitsShapes[scratch] = m_preparation.facts.awaitsShapes[m_members.back()];
        return {m_graph.graph(), m_preparation.facts, scratch, schema};
    }

    /// The group as one node, which has all the named values.
    rules::NodeFacts wholeFacts() {
        Node whole{.opset = m_graph.node(m_members.back()).opset};
        m_schema = {};
        for (size_t name = 0; name < m_bindings.size(); ++name) {
            const bool isResult =
                std::ranges::count(m_graph.node(m_members.back()).outputs, m_bindings[name].value) > 0;
            (isResult ? whole.outputs : whole.inputs).push_back(m_bindings[name].value);
            (isResult ? m_schema.outputs : m_schema.inputs).push_back({.name = m_group.valueNames[name]});
        }
        return factsOf(std::move(whole), &m_schema);
    }

    Node replacement(const NodePattern& pattern) const {
        Node node{.op = pattern.ops.front().name, .domain = pattern.ops.front().domain, .opset = 1};
        const auto kin =
            std::ranges::find_if(m_members, [&](NodeId id) { return pattern.hasOperatorOf(m_graph.node(id)); });
        if (kin != m_members.end()) {
            node = m_graph.node(*kin);
        } else if (const Node& last = m_graph.node(m_members.back()); last.domain == node.domain) {
            // The operator may be newer than the model.
            const std::vector<const OperatorSchema*> versions = schemaVersions(node.domain, node.op);
            node.opset = std::max(last.opset, versions.empty() ? 0 : versions.front()->sinceVersion);
        }
        const auto setPorts = [this](std::vector<ValueId>& ports, const std::vector<Port>& named, bool keepsMore) {
            ports.resize(keepsMore ? std::max(ports.size(), named.size()) : named.size(), noId);
            for (size_t place = 0; place < named.size(); ++place)
                ports[place] = named[place].name == noId ? ports[place] : m_bindings[named[place].name].value;
        };
        setPorts(node.inputs, pattern.inputs, pattern.takesMore);
        setPorts(node.outputs, pattern.outputs, false);
        return node;
    }

    /// The nodes fit the pattern. Sets the verdict if they are a group.
    bool conclude() {
        static const std::vector<rules::Constraint> staticShapes = {rules::parseRule("inputs is static")};
        if (!membersFit())
            return false;
        const rules::NodeFacts whole = wholeFacts();
        if (!meetsAll(m_group.conditions, whole) || (m_profile.needsStaticShapes && !meetsAll(staticShapes, whole)))
            return false;
        Verdict verdict;
        for (const rules::Constraint& rule : m_group.limits)
            rules::addVerdict(verdict, rules::checkRule(rule, whole, m_profile.name));
        if (m_group.judgedAs) {
            Node node = replacement(*m_group.judgedAs);
            const OperatorSchema* schema = findSchema(node);
            const Verdict replaced = checkKernel(m_profile, factsOf(std::move(node), schema));
            if (replaced.blocks())
                return false;
            rules::addVerdict(verdict, replaced);
        }
        if (verdict.status == Status::Supported)
            m_verdict = {
                {"grouped", fill(Text::tr("%1 takes it as part of the group `%2`."), m_profile.name, m_group.name)}};
        else
            m_verdict = {verdict.within(Text::tr("It is part of the group `%1`: %2"), m_group.name), verdict.status};
        return true;
    }

    const Profile& m_profile;
    const NodeGroup& m_group;
    Preparation& m_preparation;
    optimizer::RuntimeGraph& m_graph;
    const std::vector<bool>& m_isGrouped;
    std::vector<Binding> m_bindings; ///< By name.
    std::vector<NodeId> m_members;   ///< By node of the pattern.
    OperatorSchema m_schema;
    std::optional<Verdict> m_verdict;
};

} // namespace

void judgeGroups(const Profile& profile, Preparation& preparation, std::vector<Verdict>& verdicts) {
    if (profile.optimizations.groups.empty())
        return;
    const std::vector<NodeId> nodes = preparation.own->order();
    std::vector<bool> isGrouped(verdicts.size());
    for (const NodeGroup& group : profile.optimizations.groups) {
        GroupMatcher matcher(profile, group, preparation, isGrouped);
        for (const NodeId last : nodes) {
            const std::optional<Verdict> verdict = matcher.verdictAt(last);
            if (!verdict)
                continue;
            for (const NodeId member : matcher.members()) {
                verdicts[member] = *verdict;
                isGrouped[member] = true;
            }
        }
    }
    preparation.own->setScratchNode(preparation.scratch, {});
    preparation.facts.isQuantized[preparation.scratch] = false;
}

} // namespace opscope
