// Where a rule looks at one node and builds what is to take its place.
#pragma once

#include "edit/graph_builder.h"
#include "edit/patch.h"
#include "ir/refusal.h"

#include <set>
#include <unordered_set>

namespace opscope::rewrite {

/// A form is made for the node, but cannot replace it. People are told this reason, and that of a ComputedInput. It may
/// be told of all nodes of a kind, so it names none of their values.
struct Decline : Refusal {
    using Refusal::Refusal;
};

[[noreturn]] void declineOpenSize();
/// For a form whose sums or products may pass the largest number of half precision.
void declineHalfPrecision(ElementType type);

/// A list of operators that is written in place, or kept elsewhere.
struct Operators : std::span<const std::string_view> {
    using span::span;
    Operators(std::initializer_list<std::string_view> list) : span(list.begin(), list.size()) {}
};

/// Has value ids of its own, and computes no tied or quantized weight away. After an Error, the rule does not apply.
class RewriteContext final : public GraphBuilder {
public:
    RewriteContext(const Draft& draft, NodeRef at, int32_t opset);

    const Node& node() const { return m_node; }

    // What the model does with a value. An omitted one and a new one are neither stored nor read.
    bool isStored(ValueId value) const { return isOfModel(value) && m_draft.isStored(modelValue(value)); }
    bool isOutput(ValueId value) const { return isOfModel(value) && m_draft.isOutput(modelValue(value)); }
    int readCount(ValueId value) const override { return isOfModel(value) ? m_draft.readCount(modelValue(value)) : 0; }
    bool isTied(ValueId value) const;
    const Terms* termsOf(ValueId value) const {
        return isOfModel(value) ? m_draft.termsOf(modelValue(value)) : nullptr;
    }
    /// The one node that reads the value, if it is one of these operators and is sound.
    std::optional<Node> soleReader(ValueId value, Operators ops);
    /// The sound nodes of these operators that read the value, in order. None if it has a great many readers.
    std::vector<Node> readers(ValueId value, Operators ops);
    /// The node that makes the value, if it is sound and one of these operators.
    std::optional<Node> producer(ValueId value, Operators ops);
    /// The same, and it is covered.
    std::optional<Node> takeProducer(ValueId value, Operators ops);
    /// The patch does the work of this node of the model too, and the report counts it among what was replaced.
    void cover(const Node& node) { m_covered.insert(node.origin.front().node); }
    /// For a later node: the patch gives its results, and it goes. No other patch may replace or absorb it.
    void absorb(const Node& node);
    /// The patch replaces this later node instead, which `node()` is from now on, and covers the present one.
    void moveTo(const Node& reader);
    /// Throws Decline.
    void roundOtherwise() const override;
    Types outputTypes(GraphId subgraph) const override;

    /// The results must have the types that the node's had.
    Patch takePatch();

private:
    ValueId importValue(ValueId id);
    Node importNode(NodeId id);
    std::optional<Node> importIf(NodeId id, Operators ops);
    void checkResultsOf(const Node& replaced) const;
    bool isOfModel(ValueId value) const override { return value != noId && modelValue(value).isValid(); }
    bool keeps(const Node& node) override;
    // Splicing puts the name of the replaced node before these.
    std::string valueName(const std::string& role) const override { return role; }
    std::string resultName(const Node& node) const override { return node.op + "_output"; }
    ValueRef modelValue(ValueId value) const { return m_patch.values[value].source; }

    const Draft& m_draft;
    NodeRef m_at;
    Graph m_patch;
    std::unordered_map<ValueId, ValueId> m_imported;
    Inferrer m_inferrer;
    Node m_node;
    std::set<NodeId> m_covered;
    std::vector<Node> m_absorbed;
    std::unordered_set<ValueId> m_fromTied; ///< Constants that stay computed, since a copy would make the file grow.
};

} // namespace opscope::rewrite
