// What a rule can learn about one node.
#pragma once

#include "base/id_lists.h"
#include "ops/node_view.h"
#include "ops/schema/catalogue.h"
#include "targets/rules/constraint.h"

namespace opscope::rules {

class NodeFacts;

/// What a runtime knows of a working graph before it runs it.
struct GraphFacts {
    IdLists readers;              ///< By value.
    std::vector<bool> isConstant; ///< By value.
    /// By node: whether it forms a unit with the DequantizeLinear nodes before it and the QuantizeLinear ones after.
    std::vector<bool> isQuantized;
    /// By node: the target needs static shapes, and what the node reads has them once the model's inputs have. That
    /// they have none yet is a problem of the whole model.
    std::vector<char> awaitsShapes;
    std::vector<bool> isOutput;      ///< By value: whether the graph gives it.
    const Model* model = nullptr;    ///< Null for the function body of an operator, which is no part of one.
    const NodeFacts* call = nullptr; ///< For such a body, the node that it stands for.
    const OperatorSchema* (*schemaOf)(const Node&) = findSchema;
};

/// One attribute, input or output that a node has.
struct Part {
    enum class Kind : uint8_t { Attribute, Input, Output, Capture };

    Kind kind = Kind::Input;
    size_t place = 0;                          ///< Among the inputs or outputs.
    ValueId value = noId;                      ///< Of an input or output.
    const AttributeValue* attribute = nullptr; ///< The node's own, or else the schema's default.
    bool isDefault = false;
    std::string_view name;          ///< As the schema has it; empty if only its place tells it apart.
    Aspect aspect = Aspect::Itself; ///< A quantizer's scale has its own value, but its owner's place and name.
};

/// A measure of a part.
struct Reading {
    enum class State : uint8_t { Known, Absent, NotConstant, TooLarge, Unreadable, NoShape, NoType };

    State state = State::Known;
    Scalars values;
};

/// The tensor in memory. Nothing if it is large, or damaged, or in a file that is missing: the model is judged anyway.
std::optional<Tensor> readIfSmall(const Tensor& tensor);

/// The QuantizeLinear that reads a result of a quantized unit, past the unit's Relu or Clip if it has one; or noId.
NodeId quantizerAfter(const Graph& graph, const GraphFacts& facts, ValueId result);

/// Whether `count` of this operand is the number of its parts, and not the length of each.
inline bool countsPorts(const Operand& operand) {
    return (operand.kind == Operand::Kind::Inputs || operand.kind == Operand::Kind::Outputs) &&
           operand.aspect == Aspect::Itself;
}

/// Finds the parts of a node by the names in its schema.
class NodeFacts : public NodeView {
public:
    NodeFacts(const Graph& graph, const GraphFacts& facts, NodeId id, const OperatorSchema* schema)
        : NodeView{graph, graph.nodes[id]}, m_facts(facts), m_id(id), m_schema(schema) {}

    /// Null for an operator that ONNX does not define at the node's opset.
    const OperatorSchema* schema() const { return m_schema; }
    bool awaitsShapes() const { return m_facts.awaitsShapes[m_id]; }

    /// Omitted inputs and outputs are left out.
    std::vector<Part> parts(const Operand& operand) const;
    /// The inputs or outputs that the node lists with an empty name.
    std::vector<Part> skippedParts(const Operand& operand) const;
    size_t slotCount(const Operand& operand) const;
    Reading read(Measure measure, const Part& part) const;
    /// The measures of all the chosen values of a subgraph, in one list.
    Reading readSubgraph(Measure measure, const Operand& operand) const;
    /// In a quantized unit, an input is constant if what it is dequantized from is.
    bool isConstant(const Part& part) const;
    /// The integers that stand for an input or output of a quantized unit, or noId.
    ValueId quantizedValue(const Part& part) const;
    /// The DequantizeLinear before an input of a quantized unit, or the QuantizeLinear after an output; else null.
    const Node* quantizer(const Part& part) const;
    /// By such a node, or by what the value itself states.
    bool isQuantized(const Part& part) const { return quantizer(part) || statedGrid(part); }
    /// PerTensor, PerChannel or PerBlock. Nothing if the part is not quantized, or its scale has no known shape.
    std::optional<Relation> granularity(const Part& part) const;
    bool isStored(const Part& part) const;
    bool isModelInput(const Part& part) const;
    bool isModelOutput(const Part& part) const;

    /// The Producer or the Readers of a part.
    std::span<const NodeId> neighbours(Measure measure, const Part& part) const;
    NodeFacts neighbour(NodeId id) const { return {graph, m_facts, id, m_facts.schemaOf(graph.nodes[id])}; }
    /// The same node, for a rule that calls this part `it`.
    NodeFacts withIt(const Part& part) const;

    /// Whether something was read that signatureOf() leaves out, so that a verdict holds for this node alone.
    bool hasLookedAround() const { return m_hasLookedAround; }
    void noteLookAround() const { m_hasLookedAround = true; }

private:
    /// With a `name`, only those that have it, or whose type constraint has it.
    std::vector<Part> ports(Part::Kind kind, const Selection& places, std::string_view name = {},
                            bool wantsSkipped = false) const;
    const SchemaParameter* formal(Part::Kind kind, size_t place) const;
    std::vector<Part> namedParts(const std::string& name) const;
    std::vector<Part> ownParts(const Operand& operand) const;
    Reading readAttribute(Measure measure, const Part& part) const;
    Reading readAround(Measure measure, const Part& part) const;
    Reading quantizedAxis(const Part& part) const;
    const Quantization* statedGrid(const Part& part) const;
    bool isInMainGraph() const { return m_facts.model && !graph.parent.isValid(); }
    std::optional<int64_t> integerNamed(const std::string& name) const;
    std::pair<size_t, size_t> span(const Selection& selection, size_t count) const;

    const GraphFacts& m_facts;
    NodeId m_id;
    const OperatorSchema* m_schema;
    std::optional<Part> m_it;
    mutable bool m_hasLookedAround = false;
};

} // namespace opscope::rules
