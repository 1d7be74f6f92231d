// What the lowering of one ONNX node works with.
#pragma once

#include "formats/tflite/lowering/view.h"
#include "ops/node_view.h"

namespace opscope::tflite::lowering {

class GraphLowering;

/// Settings are read as from any NodeView. Throwing Refusal, ComputedInput or Error refuses the node, unless a rewrite
/// rule or its function body gives a form that converts.
class Context : public NodeView {
public:
    Context(GraphLowering& owner, const Node& lowered);

    Builder& builder;

    /// In its held type. Throws Refusal if it has none, or if a size is not known.
    View input(size_t index) const;
    /// All that are present.
    Views inputs() const;
    /// ONNX's type.
    ElementType inputElement(size_t index) const { return type(index).element; }
    ElementType resultElement(size_t output = 0) const { return graph.values[node.output(output)].type.element; }
    /// As inferred. Throws Refusal if a size is not known.
    Dims resultDims(size_t output = 0) const;
    /// Whether the node has this output, and something reads it.
    bool wants(size_t output) const;
    /// Whether quantization is to be computed in float32.
    bool dequantizes() const;
    /// It must have the inferred sizes and the held type. An output that is not wanted may be left out.
    void set(View view, size_t output = 0);

    /// The sizes of any type, with a number for an open batch. Throws Refusal if one is not known.
    Dims dimsOf(const ValueType& valueType) const;
    /// A graph of the working model.
    const Graph& subgraph(GraphId id) const;
    /// A view for each of `node.captures` that is not constant.
    Views captures() const;
    /// Lowers a subgraph of the node into `into`, which is `builder` or the Builder of another graph of its program.
    /// `inputs` are for the subgraph's, and `captured` stand for `captures()`; all are views of `into`. Returns a view
    /// for each output. A node of it that is refused gets its own verdict, and this one is then refused too.
    Views lowerSubgraph(Builder& into, GraphId id, const Views& inputs, const Views& captured) const;

private:
    GraphLowering& m_owner;
};

/// Makes the tensor an output, or a copy of it if it is a port or a constant. Returns the output.
ValueId addOutput(Builder& builder, ValueId tensor);
/// Ends a graph that IF or WHILE calls: each view becomes an output in ONNX's order, with a tensor of its own. Returns
/// the value of the option that names the graph.
Subgraph finishGraph(Builder& builder, const Views& outputs);

/// "Cut the model before this node".
Remedy cutRemedy();
/// `why` is a clause that ends the sentence.
[[noreturn]] void refuseSetting(const char* name, const QString& value, const QString& why);
[[noreturn]] void refuseType(ElementType type);
/// Refuses any other type.
View requireFloat(View view);

} // namespace opscope::tflite::lowering
