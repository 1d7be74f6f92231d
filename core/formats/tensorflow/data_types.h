// TensorFlow's DataType numbers, and the shapes that a file may state.
#pragma once

#include "ir/value_type.h"

namespace opscope::tf {

/// "float32", "qint8", "resource", "int64_ref"; "invalid(57)" for a number that TensorFlow does not define.
std::string dataTypeName(int64_t number);

/// A type without a shape. A quantized type is its storage type, and a handle is no tensor. Nothing for an invalid one.
std::optional<ValueType> parseDataType(std::string_view name);
/// Likewise, but throws Error for an invalid one.
ValueType checkedDataType(int64_t number);

/// -1 is an unknown size. Throws Error for an absurd shape.
std::vector<Dim> checkedShape(const std::vector<int64_t>& sizes);

} // namespace opscope::tf
