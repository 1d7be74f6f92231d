// The element types of tensors, and how their bits stand for numbers.
#pragma once

#include <cstdint>
#include <string_view>

namespace opscope {

/// Numbered as ONNX's TensorProto.DataType.
enum class ElementType : int32_t {
    Undefined,
    Float32,
    UInt8,
    Int8,
    UInt16,
    Int16,
    Int32,
    Int64,
    String,
    Bool,
    Float16,
    Float64,
    UInt32,
    UInt64,
    Complex64,
    Complex128,
    BFloat16,
    Float8E4M3FN,
    Float8E4M3FNUZ,
    Float8E5M2,
    Float8E5M2FNUZ,
    UInt4,
    Int4,
    Float4E2M1,
    Float8E8M0,
    UInt2,
    Int2,
};

/// Undefined for a number that ONNX does not define.
ElementType elementTypeFromOnnx(int64_t number);
/// "float32", "int64", "bfloat16".
std::string_view elementName(ElementType type);
/// 0 for strings and for an undefined type. Types under 8 bits are packed, lowest bits first.
int elementBits(ElementType type);
bool isFloating(ElementType type);
/// Bool does not count.
bool isInteger(ElementType type);

/// Element `index` of little-endian `data`; for a complex type, its real part.
double numberAt(ElementType type, const char* data, int64_t index);
/// As numberAt, but exact for 64-bit integers. Floating values are truncated and clamped, and NaN is 0.
int64_t integerAt(ElementType type, const char* data, int64_t index);

} // namespace opscope
