// A part of a model as a model: by new ports where the part is large, or by copying out its nodes where it is small.
#pragma once

#include "ops/ports.h"

#include <functional>

namespace opscope::rewrite {

/// Makes these values the main graph's last inputs, or weights if they have a constant, whatever they were.
void makeInputs(Model& model, const std::vector<InputPort>& inputs);
/// Sorts the graphs, and drops the nodes and weights that the outputs do not need. Value ids stay.
void dropUnneeded(Model& model);
/// Both, for a main graph that is to have only these ports.
void cutAt(Model& model, const std::vector<InputPort>& inputs, std::vector<ValueId> outputs);

/// Has the value's producer give a new value of this name in its place, and returns that.
ValueId detachFromProducer(Graph& graph, ValueId id, std::string spareName);

/// Copies nodes from any graphs of a model into the main graph of another, at no cost for the nodes that stay behind.
class Extraction {
public:
    /// Gives the name, the type and the constant that a value's copy has.
    using Describe = std::function<Value(ValueRef)>;

    Extraction(const Model& source, Model& result, Describe describe)
        : m_source(source), m_result(result), m_describe(std::move(describe)) {}

    /// With the graphs below it. Producers must come first.
    void addNode(NodeRef ref);
    /// Made when it is first asked for.
    ValueId copyOf(ValueRef value);
    /// What the nodes read and do not give becomes an input, unless it is constant. `isOutput` chooses among what they
    /// give, and is told how often they read it themselves.
    void addPorts(const std::function<bool(ValueRef, int reads)>& isOutput);

private:
    GraphId copySubgraph(GraphId id, NodeRef holder);

    const Model& m_source;
    Model& m_result;
    Describe m_describe;
    std::map<ValueRef, ValueId> m_copies;
};

} // namespace opscope::rewrite
