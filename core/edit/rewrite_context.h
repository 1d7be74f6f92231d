// Where a rule looks at one node and builds what is to take its place.
#pragma once

#include "edit/patch.h"
#include "ops/inferrer.h"

namespace opscope::rewrite {

using Attributes = std::vector<Attribute>;

/// A form fits the node, but would not compute the same for every input. The report gives this reason.
class Inexact : public Error {
public:
    using Error::Error;
};

/// Has value ids of its own. Each new node is inferred at once, is computed away if its inputs are constant and no
/// tied weight, and is respelt for the site's opset. Whatever cannot be known or spelt throws Error, and the rule then
/// does not apply.
class RewriteContext {
public:
    /// The opset in which `add` takes operators and their settings.
    static constexpr int32_t spelling = 13;

    RewriteContext(const Draft& draft, NodeRef at, int32_t opset);

    const Node& node() const { return m_node; }
    int32_t opset() const { return m_opset; }
    /// For a node whose values are this context's.
    NodeView view(const Node& node) const { return {m_graph, node}; }

    ValueType type(ValueId value) const;
    ElementType element(ValueId value) const { return type(value).element; }
    int64_t rank(ValueId value) const;
    /// With -1 for a size that is not known.
    Dims sizes(ValueId value) const;
    /// All the sizes must be known.
    Dims dims(ValueId value) const;
    bool isConstant(ValueId value) const { return value != noId && m_graph.values[value].constant; }
    /// The value must be constant.
    Tensor constant(ValueId value) const;

    // What the model does with a value. An omitted one and a new one are neither stored nor read.
    bool isStored(ValueId value) const;
    bool isOutput(ValueId value) const;
    int readCount(ValueId value) const;
    bool isTied(ValueId value) const;
    /// The one node that reads the value, if it is this operator and is sound.
    std::optional<Node> soleReader(ValueId value, std::string_view op);
    /// The node that makes the value, if it is this operator.
    std::optional<Node> producer(ValueId value, std::string_view op);
    /// The same, and the report counts it among what was replaced.
    std::optional<Node> takeProducer(ValueId value, std::string_view op);
    /// For a form that rounds otherwise than the node. Throws Inexact if the model would show that.
    void roundOtherwise() const;
    /// What a subgraph of the node gives.
    Types outputTypes(GraphId subgraph) const;
    /// As expandFunctionBody.
    std::optional<Graph> functionBody(const Node& node) const;

    /// A value for a node to give. `name` is the last part of its name in the model.
    ValueId newValue(std::string name);
    ValueId store(Tensor tensor, std::string name = "constant");
    ValueId integers(const Dims& numbers);
    /// A scalar of the element type of `like`.
    ValueId number(double number, ValueId like);

    /// Returns the node's one result.
    ValueId add(const char* op, std::vector<ValueId> inputs, Attributes attributes = {});
    /// A node of the model with other inputs or attributes, at its own opset. Returns its first result.
    ValueId addChanged(Node node);
    /// A node whose outputs have been chosen.
    void put(Node node);
    /// Makes `value` the first result of `replaced`. Returns true, for a rule to return.
    bool finish(const Node& replaced, ValueId value);
    void bind(ValueId output, ValueId value);

    /// The results must have the types that the node's had.
    Patch takePatch();

private:
    ValueId importValue(ValueId id);
    Node importNode(NodeId id);
    bool isOfModel(ValueId value) const { return value != noId && m_standsFor[value] != noId; }
    ValueRef modelValue(ValueId value) const { return {m_at.graph, m_standsFor[value]}; }

    const Draft& m_draft;
    NodeRef m_at;
    int32_t m_opset;
    Graph m_graph; ///< All that was inferred; m_nodes has what of it stays.
    std::vector<ValueId> m_standsFor;
    std::unordered_map<ValueId, ValueId> m_imported;
    Inferrer m_inferrer;
    Node m_node;
    std::vector<Node> m_nodes;
    QStringList m_takenOperators;
    std::unordered_set<ValueId> m_fromTied; ///< Constants that stay computed, since a copy would make the file grow.
};

void removeAttribute(Node& node, std::string_view name);
/// Leaves no omitted input at the end.
void setInput(Node& node, size_t index, ValueId value);

} // namespace opscope::rewrite
