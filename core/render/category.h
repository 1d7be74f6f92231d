// Broad kinds of operators, for the colouring by category.
#pragma once

#include <QString>

#include <string_view>

namespace opscope {

enum class Category : uint8_t {
    Layer,
    Activation,
    Normalization,
    Pooling,
    Shape,
    Control,
    Arithmetic,
    Quantization,
    Other,
};

/// Knows the usual operators of ONNX, TensorFlow and daq.
Category categoryOf(std::string_view op);
QString categoryText(Category category);

} // namespace opscope
