// A constant tensor: a type, a shape and a place where its elements can be had.
#pragma once

#include "ir/value_type.h"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace opscope {

class DataFile;

/// Little-endian elements in row-major order.
using Bytes = std::string;

/// Tensors of at most this many elements are held in memory and folded at once; larger ones stay where they are.
constexpr int64_t smallTensorElements = 1024;

struct FileRange {
    std::shared_ptr<const DataFile> file;
    int64_t offset = 0;
};

/// Immutable and cheap to copy. The readers of elements throw Error when a file fails them.
class Tensor {
public:
    /// Writes all the elements of a tensor. It may run on any thread, and more than once.
    using Recipe = std::function<void(std::span<char> into)>;

    /// An empty tensor of undefined type.
    Tensor();

    /// Throws Error unless `bytes` fills the shape exactly.
    static Tensor fromBytes(ElementType type, Dims dims, Bytes bytes);
    static Tensor fromFloats(Dims dims, std::span<const float> values);
    static Tensor fromInts(Dims dims, std::span<const int64_t> values);
    static Tensor fromStrings(Dims dims, std::vector<std::string> values);
    static Tensor inFile(ElementType type, Dims dims, FileRange range);
    /// Every element is the one element of `value`.
    static Tensor splat(const Tensor& value, Dims dims);
    static Tensor splat(float value, Dims dims);
    static Tensor deferred(ElementType type, Dims dims, Recipe recipe);
    static Tensor deferredFloats(Dims dims, std::function<void(std::span<float> into)> recipe);

    ElementType type() const { return m_type; }
    const Dims& dims() const { return m_dims; }
    int64_t count() const { return elementCount(m_dims); }
    int64_t byteSize() const { return byteCount(m_type, count()); }
    bool isSmall() const { return count() <= smallTensorElements; }

    /// Whether the elements can be had without reading a file or running a recipe.
    bool isInMemory() const;
    /// Null unless the elements lie in a file as they are.
    const FileRange* fileRange() const;
    /// The one repeated element as a scalar, if the tensor was made as a splat.
    std::optional<Tensor> splatValue() const;
    /// The same for copies and reshapes of one tensor, and different for all others that are alive.
    const void* identity() const { return m_place.get(); }

    /// Reads part of the bytes. A recipe is run in full each time.
    void read(int64_t offset, std::span<char> into) const;
    Bytes bytes() const;
    std::vector<float> floats() const;
    std::vector<double> doubles() const;
    std::vector<int64_t> ints() const;
    /// Empty unless the type is String.
    const std::vector<std::string>& strings() const;

    /// The same elements under a shape of the same count.
    Tensor reshaped(Dims dims) const;
    /// The same tensor, held in memory.
    Tensor loaded() const;

private:
    struct Place;

    Tensor(ElementType type, Dims dims, Place place);

    ElementType m_type = ElementType::Undefined;
    Dims m_dims;
    std::shared_ptr<const Place> m_place;
};

} // namespace opscope
