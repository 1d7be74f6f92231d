// Where a rule looks at one node and builds what is to take its place.
#pragma once

#include "edit/graph_builder.h"
#include "edit/patch.h"

namespace opscope::rewrite {

/// A form fits the node, but would not compute the same for every input. The report gives this reason.
class Inexact : public Error {
public:
    using Error::Error;
};

/// Has value ids of its own, and computes no tied weight away. After an Error, the rule does not apply.
class RewriteContext final : public GraphBuilder {
public:
    RewriteContext(const Draft& draft, NodeRef at, int32_t opset);

    const Node& node() const { return m_node; }

    // What the model does with a value. An omitted one and a new one are neither stored nor read.
    bool isStored(ValueId value) const;
    bool isOutput(ValueId value) const;
    int readCount(ValueId value) const override;
    bool isTied(ValueId value) const;
    /// The one node that reads the value, if it is this operator and is sound.
    std::optional<Node> soleReader(ValueId value, std::string_view op);
    /// The node that makes the value, if it is this operator.
    std::optional<Node> producer(ValueId value, std::string_view op);
    /// The same, and the report counts it among what was replaced.
    std::optional<Node> takeProducer(ValueId value, std::string_view op);
    /// Throws Inexact.
    void roundOtherwise() const override;
    Types outputTypes(GraphId subgraph) const override;

    /// The results must have the types that the node's had.
    Patch takePatch();

private:
    ValueId importValue(ValueId id);
    Node importNode(NodeId id);
    bool isOfModel(ValueId value) const override {
        return value != noId && value < std::ssize(m_standsFor) && m_standsFor[value] != noId;
    }
    bool keeps(const Node& node) override;
    // Splicing puts the name of the replaced node before these.
    std::string valueName(const std::string& role) const override { return role; }
    std::string resultName(const Node& node) const override { return node.op + "_output"; }
    ValueRef modelValue(ValueId value) const { return {m_at.graph, m_standsFor[value]}; }

    const Draft& m_draft;
    NodeRef m_at;
    Graph m_patch;
    std::vector<ValueId> m_standsFor;
    std::unordered_map<ValueId, ValueId> m_imported;
    Inferrer m_inferrer;
    Node m_node;
    QStringList m_takenOperators;
    std::unordered_set<ValueId> m_fromTied; ///< Constants that stay computed, since a copy would make the file grow.
};

} // namespace opscope::rewrite
