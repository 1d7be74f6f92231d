// Tensors as NumPy saves them.
#pragma once

#include "base/output_transaction.h"
#include "ir/tensor.h"

namespace opscope {

/// Reads numbers in either byte order and either memory order, a part at a time. Throws Error, naming the file and
/// the cause.
class NpyReader {
public:
    using ReadAt = std::function<void(int64_t offset, std::span<char> into)>;

    /// Reads only the header.
    NpyReader(const QString& name, int64_t size, ReadAt read);
    static NpyReader ofFile(const QString& path);

    ElementType type() const { return m_type; }
    const Dims& dims() const { return m_dims; }
    /// The elements from `first` on, counted in row-major order. The array must have that many.
    Tensor part(int64_t first, const Dims& dims);

private:
    void readBlock(int64_t first, int64_t end);

    ReadAt m_read;
    ElementType m_type = ElementType::Undefined;
    Dims m_dims;
    int64_t m_dataPosition = 0;
    bool m_isBigEndian = false;
    bool m_isFortran = false;
    Tensor m_block; ///< Some rows of an array in Fortran's order.
    int64_t m_blockStart = 0;
};

Tensor readNpy(const QString& path);

/// A type that NumPy lacks is widened to float32, which holds each of them exactly. Throws Error for strings.
Tensor inNumpyType(const Tensor& tensor);
/// What stands before the elements, for a type that NumPy has.
QByteArray npyHeader(ElementType type, const Dims& dims);
/// Throws Error or Cancelled, and then leaves an older file as it was. Commits `output`.
void writeNpy(const Tensor& tensor, const QString& path, const Progress& progress = {}, OutputTransaction output = {});

} // namespace opscope
