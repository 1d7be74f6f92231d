// The tensors of a TensorFlow file: those in a graph, and those that a checkpoint's index describes.
#pragma once

#include "formats/tensorflow/wire_skim.h"
#include "ir/tensor.h"

namespace opscope::tf {

namespace proto {
class Tensor;
class TensorShape;
} // namespace proto

// All of these throw Error for a message that is damaged or absurd.

/// Absent when the rank is unknown.
std::optional<std::vector<Dim>> shapeFromProto(const proto::TensorShape& shape);

/// A splat stays a splat, and a tensor that `skipped` lists stays in `file`. An empty Tensor for a handle.
Tensor tensorFromProto(const proto::Tensor& message, const std::shared_ptr<const DataFile>& file,
                       const std::vector<SkippedTensor>& skipped);

struct BundleEntry {
    ElementType type = ElementType::Undefined;
    Dims dims;
    int32_t shard = 0;
    int64_t offset = 0;
    uint32_t checksum = 0;
};

int32_t shardCountOf(std::string_view bundleHeader);
/// Nothing unless the entry is one whole array of numbers.
std::optional<BundleEntry> parseBundleEntry(std::string_view bytes);

} // namespace opscope::tf
