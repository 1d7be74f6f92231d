// Shapes and the types of the values that flow along a graph's edges.
#pragma once

#include "ir/element_type.h"
#include "ir/size_expr.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace opscope {

/// A shape whose every size is known.
using Dims = std::vector<int64_t>;

/// The product of `dims`, which must not be negative. Saturates instead of overflowing.
int64_t elementCount(const Dims& dims);
/// The bytes that `count` packed elements take. Saturates instead of overflowing.
int64_t byteCount(ElementType type, int64_t count);
/// How far apart neighbours along each axis lie in row-major order, in elements.
Dims stridesOf(const Dims& dims);
/// The result shape of NumPy broadcasting, or nothing if the shapes do not fit.
std::optional<Dims> broadcastDims(const Dims& first, const Dims& second);

/// The size of one axis: a number, a symbol, an expression, or unknown. At most one member is set.
struct Dim {
    int64_t size = -1; ///< Negative unless it is a number.
    std::string symbol;
    SizeExpr expression; ///< Only inference gives one. In a Document, also a lone symbol that the file lacks.

    /// A negative number gives an unknown size.
    static Dim of(const SizeExpr& value);
    /// So that the arithmetic of expressions takes sizes.
    operator SizeExpr() const;

    bool isKnown() const { return size >= 0; }
    /// Whether it has not even a symbol or an expression.
    bool isUnknown() const { return size < 0 && symbol.empty() && expression.isUnknown(); }
    /// "3", "batch", "past + seq" or "?".
    std::string text() const;
    bool operator==(const Dim&) const = default;
};

SizeExpr elementCountOf(const std::vector<Dim>& shape);

/// A sequence, map, optional, sparse or opaque type, which the graph carries without modelling it.
struct OtherType {
    std::string text;  ///< "sequence<map<int64, float32>>"
    std::string proto; ///< A serialized ONNX TypeProto, if there is one.
};

struct ValueType {
    ElementType element = ElementType::Undefined;
    std::optional<std::vector<Dim>> shape;  ///< Absent when even the rank is unknown.
    std::shared_ptr<const OtherType> other; ///< Set instead of the two above when the value is no tensor.
    /// Inference could not tell the shape, or a size of it, and this is what the file declares.
    bool isDeclared = false;

    static ValueType tensor(ElementType element, const Dims& dims);

    /// The sizes, if all are known.
    std::optional<Dims> dims() const;
    /// "batch×3×(past + seq)", "scalar", or empty when the rank is unknown.
    std::string shapeText() const;
    /// Likewise, with "…" for the end of each long expression.
    std::string shortShapeText() const;
    /// "float32[batch, 3, 224, 224]".
    std::string text() const;
};

} // namespace opscope
