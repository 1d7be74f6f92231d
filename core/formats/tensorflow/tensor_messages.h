// The tensors of a TensorFlow file: their shapes and their elements, of which large ones stay in the file.
#pragma once

#include "formats/tensorflow/file_form.h"
#include "ir/tensor.h"
#include "onnx/wire_skim.h"

namespace opscope::tf {

namespace proto {
class Tensor;
class TensorShape;
} // namespace proto

// All of these throw Error for a message that is cut short, damaged, absurd or past a limit.

/// Copies a binary container and leaves out the weights. The `skipped` of a large tensor is its index in `taken`,
/// plus 1.
SkimmedModel skimFile(const DataFile& file, Container container, const Progress& progress);

/// Absent when the rank is unknown.
std::optional<std::vector<Dim>> shapeFromProto(const proto::TensorShape& shape);

Dims fixedDims(const proto::TensorShape& shape);

/// A splat stays a splat, and a tensor that `skipped` lists stays in `file`. An empty Tensor for a handle.
Tensor tensorFromProto(const proto::Tensor& message, const std::shared_ptr<const DataFile>& file,
                       const std::vector<TakenTensor>& skipped);

} // namespace opscope::tf
