// Conversions between the graph's types and ONNX's messages, for the code that calls ONNX's own library.
#pragma once

#include "ir/model.h"

namespace onnx {
class AttributeProto;
class FunctionProto;
class NodeProto;
class TensorProto;
class TypeProto;
} // namespace onnx

namespace opscope {

// Each `...ToProto` fills an empty message.

/// A negative size becomes an unknown one.
ValueType typeFromProto(const onnx::TypeProto& proto);
/// Leaves the message empty for a type of which nothing is known.
void typeToProto(const ValueType& type, onnx::TypeProto& proto);

/// Throws Error unless the message itself holds exactly the elements that its type and shape call for.
Tensor tensorFromProto(const onnx::TensorProto& proto);
/// Reads all the elements, so it may throw Error.
void tensorToProto(const Tensor& tensor, onnx::TensorProto& proto);

/// Reads no file and runs no recipe: a tensor that is large or not in memory gives only its type and shape, and a
/// subgraph gives an empty graph.
void attributeToProto(const Attribute& attribute, onnx::AttributeProto& proto);

/// Gives the name, operator, domain, inputs, outputs and attributes; the last as attributeToProto does.
void nodeToProto(const Graph& graph, const Node& node, onnx::NodeProto& proto);

/// The body as a source graph, with its attribute references unbound. A node's opset comes from the function's
/// imports, or else from `callerOpsets`. Nothing if the body holds a subgraph.
std::optional<Graph> graphFromFunction(const onnx::FunctionProto& proto, const Opsets& callerOpsets = {});

} // namespace opscope
