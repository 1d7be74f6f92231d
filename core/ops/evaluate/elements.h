// Reading and writing single elements of any numeric type. Integers are computed as int64 and wrap when stored; the
// rest as double, which rounds to the very float32 that +, -, *, / and sqrt give.
#pragma once

#include "ir/tensor.h"

namespace opscope {

/// Whether `store` can write the type. It cannot write complex numbers, strings and floats of 8 bits or fewer.
bool canStore(ElementType type);
/// Whether int64 or double holds every value of the type and `store` can write it.
bool canCompute(ElementType type);
/// Whether the type is made of whole bytes, as graph/tensor_moves.h demands.
bool canMove(ElementType type);

/// Rounds to the nearest even float, or towards zero for an integer type.
void store(ElementType type, char* data, int64_t index, double number);
void store(ElementType type, char* data, int64_t index, int64_t number);
/// What is left of the number in that type.
double roundedTo(ElementType type, double number);

/// The elements of a tensor, read once.
class Elements {
public:
    /// A splat takes no memory.
    explicit Elements(const Tensor& tensor);

    double number(int64_t index) const { return numberAt(m_type, m_bytes.data(), m_isSplat ? 0 : index); }
    int64_t integer(int64_t index) const { return integerAt(m_type, m_bytes.data(), m_isSplat ? 0 : index); }

private:
    ElementType m_type;
    bool m_isSplat;
    Bytes m_bytes;
};

/// Stores element `index` of a result into `data`.
using ElementRule = std::function<void(std::span<const Elements> operands, int64_t index, char* data)>;

/// A recipe that applies the rule to each element, with the operands stretched to `dims`. Splats give a splat.
/// Throws Error for an operand that cannot be stretched so.
Tensor mapped(ElementType type, const Dims& dims, std::vector<Tensor> operands, ElementRule rule);

/// As broadcastTo, but throws Error unless the tensor can be stretched to `dims`.
Tensor stretched(const Tensor& tensor, const Dims& dims);

} // namespace opscope
