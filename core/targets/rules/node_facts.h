// What a rule can learn about one node.
#pragma once

#include "base/id_lists.h"
#include "ops/node_view.h"
#include "ops/schema/catalogue.h"
#include "targets/rules/constraint.h"

namespace opscope::rules {

/// What a runtime knows of a working graph before it runs it.
struct GraphFacts {
    IdLists readers;              ///< By value.
    std::vector<bool> isConstant; ///< By value.
    /// By node: whether it forms a unit with the DequantizeLinear nodes before it and the QuantizeLinear ones after.
    std::vector<bool> isQuantized;
    /// By node: the target needs static shapes, and what the node reads has them once the model's inputs have. That
    /// they have none yet is a problem of the whole model.
    std::vector<char> awaitsShapes;
};

/// One attribute, input or output that a node has.
struct Part {
    enum class Kind : uint8_t { Attribute, Input, Output };

    Kind kind = Kind::Input;
    size_t place = 0;                          ///< Among the inputs or outputs.
    ValueId value = noId;                      ///< Of an input or output.
    const AttributeValue* attribute = nullptr; ///< The node's own, or else the schema's default.
    bool isDefault = false;
    std::string_view name; ///< As the schema has it; empty if only its place tells it apart.
};

/// A measure of a part.
struct Reading {
    enum class State : uint8_t { Known, Absent, NotConstant, TooLarge, Unreadable, NoShape, NoType };

    State state = State::Known;
    Scalars values;
};

/// The tensor in memory. Nothing if it is large, or damaged, or in a file that is missing: the model is judged anyway.
std::optional<Tensor> readIfSmall(const Tensor& tensor);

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
    Reading read(const Term& term, const Part& part) const;
    /// In a quantized unit, an input is constant if what it is dequantized from is.
    bool isConstant(const Part& part) const;
    /// The integers that stand for an input or output of a quantized unit, or noId.
    ValueId quantizedValue(const Part& part) const;

private:
    /// With a `name`, only those that have it, or whose type constraint has it.
    std::vector<Part> ports(Part::Kind kind, const Selection& places, std::string_view name = {}) const;
    const SchemaParameter* formal(Part::Kind kind, size_t place) const;
    std::vector<Part> namedParts(const std::string& name) const;
    Reading measure(Measure measure, const Part& part) const;
    Reading neighbours(Measure measure, ValueId value) const;
    std::optional<int64_t> integerNamed(const std::string& name) const;
    std::pair<size_t, size_t> span(const Selection& selection, size_t count) const;

    const GraphFacts& m_facts;
    NodeId m_id;
    const OperatorSchema* m_schema;
};

} // namespace opscope::rules
