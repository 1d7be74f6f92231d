// What the ONNX reader and writer share beyond the bridge.
#pragma once

#include "base/progress.h"
#include "onnx/proto_bridge.h"

#include <QStringList>

#include <onnx/onnx_pb.h>

namespace opscope {

using google::protobuf::RepeatedPtrField;
using onnx::AttributeProto;
using onnx::FunctionProto;
using onnx::GraphProto;
using onnx::TensorProto;
using onnx::TypeProto;
using onnx::ValueInfoProto;

/// Older files import no opsets, and mean the first.
constexpr int64_t firstIrWithOpsets = 3;

using TensorReader = std::function<Tensor(const onnx::TensorProto&)>;
using SubgraphReader = std::function<GraphId(const onnx::GraphProto&)>;

/// The caller says what tensors and subgraphs become.
Attribute attributeFromProto(const onnx::AttributeProto& proto, const TensorReader& readTensor,
                             const SubgraphReader& readSubgraph);

/// The dense form, as a recipe if it is large.
Tensor tensorFromSparse(const onnx::SparseTensorProto& proto, const TensorReader& readTensor);

/// Throws Error for a type whose elements cannot be read.
ElementType elementTypeOf(const onnx::TensorProto& proto);
/// Sets the type and the shape, and no elements.
void describeTensor(const Tensor& tensor, onnx::TensorProto& proto);

/// Whether typeToProto gives back all that `proto` says.
bool isFullyModelled(const onnx::TypeProto& proto);

/// The name that the graph uses for a domain.
inline std::string_view plainDomain(std::string_view domain) {
    return domain == "ai.onnx" ? std::string_view() : domain;
}

/// Serializes `rest`, which holds the unmodelled fields of `whole`, with those that ONNX itself does not know.
template <typename Message>
std::string opaqueBytes(Message& rest, const Message& whole) {
    if (!whole.unknown_fields().empty())
        rest.mutable_unknown_fields()->MergeFrom(whole.unknown_fields());
    return rest.SerializeAsString();
}

/// The description, metadata and unknown fields of a tensor; opaque bytes of a TensorProto.
std::string tensorNotes(const onnx::TensorProto& proto);

/// The source model of a parsed file, without its `files`. Adds to `warnings`; throws Error past a limit.
Model modelFromProto(const onnx::ModelProto& proto, const TensorReader& readTensor, QStringList& warnings,
                     const Progress& progress);

} // namespace opscope
