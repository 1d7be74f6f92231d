// The one way to put QuantizeLinear and DequantizeLinear into a model, whoever found the numbers.
#pragma once

#include "edit/graph_builder.h"
#include "quantize/grid.h"

namespace opscope::quantize {

/// Appends nodes to the main graph, and names them and their constants after the value that they are for.
class QdqBuilder {
public:
    /// The model's opset must have the types that will be asked for.
    explicit QdqBuilder(Model& model);

    /// What is made from now on has this origin.
    void setOrigin(Origin origin) { m_origin = std::move(origin); }

    /// For a node's result, which keeps its name and its readers: the node gives NAME/exact, and that is rounded.
    void roundResult(ValueId result, ElementType type, QuantParams grid);
    /// A new value: this one, rounded.
    ValueId rounded(ValueId value, ElementType type, QuantParams grid);
    /// A new value: the real numbers of a constant that holds steps.
    ValueId dequantized(ValueId steps, const std::vector<QuantParams>& grids, int64_t axis = 0);
    /// The same for steps that are to stand in for the constant `original`.
    ValueId dequantized(ValueId original, const Steps& steps);
    /// A new constant that is named after a value.
    ValueId store(ValueId namesake, Tensor tensor, const std::string& role);

private:
    void workFor(ValueId value) { m_builder.workFor(m_graph.values[value].name, m_origin); }
    /// A scale and a zero point.
    std::vector<ValueId> storeGrids(ElementType type, const std::vector<QuantParams>& grids);
    ValueId add(const char* op, ValueId input, std::vector<ValueId> grids, ValueId output,
                std::vector<Attribute> attributes = {});
    ValueId addDequantize(ValueId steps, const std::vector<QuantParams>& grids, int64_t axis);

    Graph& m_graph;
    NamePool m_names;
    GraphBuilder m_builder;
    Origin m_origin;
};

} // namespace opscope::quantize
