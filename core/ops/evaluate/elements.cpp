#include "ops/evaluate/elements.h"

#include "ir/float16.h"
#include "ir/refusal.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace opscope {
namespace {

void storeBits(int bits, char* data, int64_t index, uint64_t raw) {
    if (bits >= 8) {
        std::memcpy(data + index * (bits / 8), &raw, bits / 8);
        return;
    }
    // Elements are stored in order, so the first of each byte clears it.
    const auto shift = static_cast<int>(index * bits % 8);
    char& byte = data[index * bits / 8];
    byte = static_cast<char>((shift == 0 ? 0 : static_cast<uint8_t>(byte)) | (raw & ((1U << bits) - 1)) << shift);
}

} // namespace

bool canStore(ElementType type) {
    return isInteger(type) || type == ElementType::Bool || (isFloating(type) && elementBits(type) >= 16);
}

bool canCompute(ElementType type) {
    return canStore(type) && canMove(type) && type != ElementType::UInt64;
}

bool canMove(ElementType type) {
    return elementBits(type) >= 8;
}

void store(ElementType type, char* data, int64_t index, double number) {
    switch (type) {
    case ElementType::Float32:
        return storeBits(32, data, index, std::bit_cast<uint32_t>(static_cast<float>(number)));
    case ElementType::Float64:
        return storeBits(64, data, index, std::bit_cast<uint64_t>(number));
    case ElementType::Float16:
        return storeBits(16, data, index, Float16(number).bits);
    case ElementType::BFloat16:
        return storeBits(16, data, index, BFloat16(number).bits);
    case ElementType::Bool:
        return storeBits(8, data, index, number != 0);
    default:
        if (type == ElementType::UInt64 && number >= 0 && number < 0x1p64)
            return storeBits(64, data, index, static_cast<uint64_t>(number));
        return store(type, data, index, integerAt(ElementType::Float64, reinterpret_cast<const char*>(&number), 0));
    }
}

void store(ElementType type, char* data, int64_t index, int64_t number) {
    if (isInteger(type))
        storeBits(elementBits(type), data, index, static_cast<uint64_t>(number));
    else if (type == ElementType::Float32) // Through double it would be rounded twice.
        storeBits(32, data, index, std::bit_cast<uint32_t>(static_cast<float>(number)));
    else
        store(type, data, index, static_cast<double>(number));
}

double roundedTo(ElementType type, double number) {
    char data[sizeof(double)];
    store(type, data, 0, number);
    return numberAt(type, data, 0);
}

Elements::Elements(const Tensor& tensor)
    : m_type(tensor.type()), m_isSplat(tensor.splatValue().has_value()),
      m_bytes(tensor.splatValue().value_or(tensor).bytes()) {}

Tensor stretched(const Tensor& tensor, const Dims& dims) {
    if (tensor.dims() == dims)
        return tensor;
    if (broadcastDims(tensor.dims(), dims) != dims)
        throw Refusal("shapes-do-not-broadcast",
                      fill(Text::tr("A tensor of shape %1 cannot be broadcast to %2."), tensor.dims(), dims));
    return broadcastTo(tensor, dims);
}

Tensor mapped(ElementType type, const Dims& dims, std::vector<Tensor> operands, ElementRule rule) {
    for (Tensor& operand : operands)
        operand = stretched(operand, dims);
    const bool isUniform = elementCount(dims) > smallTensorElements && !operands.empty() &&
                           std::ranges::all_of(operands, [](const Tensor& each) { return !!each.splatValue(); });
    const int64_t count = isUniform ? 1 : elementCount(dims);
    auto recipe = [count, operands = std::move(operands), rule = std::move(rule)](std::span<char> into) {
        const std::vector<Elements> elements(operands.begin(), operands.end());
        for (int64_t index = 0; index < count; ++index)
            rule(elements, index, into.data());
    };
    const Tensor result = Tensor::deferred(type, isUniform ? Dims() : dims, std::move(recipe));
    return isUniform ? Tensor::splat(result, dims) : result;
}

} // namespace opscope
