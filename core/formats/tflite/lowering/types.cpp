#include "formats/tflite/lowering/types.h"

#include "formats/tflite/lowering/context.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace opscope::tflite::lowering {
namespace {

void writeInt32(const Tensor& source, std::span<char> into) {
    char* to = into.data();
    for (const int64_t number : source.ints()) {
        const auto narrow = static_cast<int32_t>(number);
        if (narrow != number)
            throw Refusal("beyond-int32",
                          fill(Text::tr("It reads the number %1, and the file holds whole numbers as int32."), number),
                          cutRemedy());
        std::memcpy(to, &narrow, sizeof narrow);
        to += sizeof narrow;
    }
}

void requireFloat32Range(const Tensor& source) {
    for (const double number : source.doubles()) {
        if (std::isfinite(number) && std::abs(number) > std::numeric_limits<float>::max())
            throw Refusal("beyond-float32",
                          fill(Text::tr("It reads the number %1, and the file holds real numbers as float32."), number),
                          cutRemedy());
    }
}

} // namespace

ElementType heldType(ElementType type) {
    using enum ElementType;
    switch (type) {
    case Float16:
    case BFloat16:
    case Float32:
    case Float64:
        return Float32;
    case Int8:
    case UInt8:
    case Int16:
    case UInt16:
    case Int32:
    case Int64:
        return Int32;
    case Bool:
        return Bool;
    default:
        refuseType(type);
    }
}

Tensor narrowed(const Tensor& tensor) {
    const ElementType held = heldType(tensor.type());
    if (held == tensor.type())
        return tensor;
    if (const std::optional<Tensor> value = tensor.splatValue())
        return Tensor::splat(narrowed(*value), tensor.dims());
    if (tensor.type() == ElementType::Float64)
        requireFloat32Range(tensor);
    Tensor result = held == ElementType::Float32
                        ? asFloat32(tensor)
                        : Tensor::deferred(held, tensor.dims(), std::bind_front(writeInt32, tensor));
    if (isSmallAndLoaded(tensor))
        return result.loaded();
    // Only the elements tell whether the node converts.
    if (tensor.type() == ElementType::Int64)
        result.bytes();
    return result;
}

Tensor tensorOf(ElementType held, Dims dims, std::span<const double> numbers) {
    Bytes bytes;
    const auto append = [&](auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); };
    for (const double number : numbers) {
        if (held == ElementType::Float32)
            append(static_cast<float>(number));
        else if (held == ElementType::Bool)
            append(number != 0);
        else
            append(std::isnan(number) ? 0 : static_cast<int32_t>(std::clamp<double>(number, INT32_MIN, INT32_MAX)));
    }
    return Tensor::fromBytes(held, std::move(dims), std::move(bytes));
}

QuantParams asSigned(QuantParams params, ElementType type) {
    params.zeroPoint -= type == ElementType::UInt8 ? 128 : 0;
    return params;
}

} // namespace opscope::tflite::lowering
