// One node with what its graph knows of its inputs. A setting reads the same whether the node's opset makes it an
// attribute or an input.
#pragma once

#include "base/error.h"
#include "ir/model.h"

namespace opscope {

using Shape = std::vector<Dim>;

/// An input that was asked for as a constant is computed when the model runs.
class ComputedInput : public Error {
public:
    explicit ComputedInput(const char* role) : Error(Text::tr("`%1` is not constant."), role), role(role) {}

    const char* role; ///< Its name in ONNX.
};

/// Whatever is missing or malformed throws Error.
struct NodeView {
    const Graph& graph;
    const Node& node;

    bool has(size_t input) const { return node.input(input) != noId; }
    const Value& inputValue(size_t input) const;
    /// Nothing is known of an omitted input.
    const ValueType& type(size_t input) const;
    const std::optional<Shape>& shape(size_t input) const { return type(input).shape; }
    /// The rank must be known.
    int64_t rankOf(size_t input) const;
    /// -1 for a size that is open, or above INT32_MAX: no sum or product of two others overflows.
    int64_t sizeOf(size_t input, size_t axis) const;

    /// Null unless the input is a constant that can be read at once.
    const Tensor* known(size_t input) const;
    bool isKnownOrOmitted(size_t input) const { return !has(input) || known(input); }
    /// Throws ComputedInput unless it is one.
    const Tensor& constant(size_t input, const char* role) const;
    /// Likewise, for a list that is read whole, such as axes or scales. A long one is rejected unread.
    const Tensor& setting(size_t input, const char* role) const;

    /// The input, or else the attribute of that name; empty if there is neither.
    Dims integers(const char* name, size_t input) const;
    float number(const char* name, size_t input, float otherwise) const;

    /// Where the operator's schema has the input of that name. If it has none, an index at which has() is false.
    size_t inputIndex(std::string_view name) const;
    /// The attribute, or else the default in the operator's schema. There must be one of them.
    int64_t intAttribute(std::string_view name) const;
    float floatAttribute(std::string_view name) const;
    std::string stringAttribute(std::string_view name) const;
};

/// Whether the elements can be read at once and cheaply.
bool isSmallAndLoaded(const Tensor& tensor);
/// Counts a negative axis from the end. Throws Error if it is out of range.
int64_t checkedAxis(int64_t axis, int64_t rank);
/// Likewise, and none may be named twice.
Dims checkedAxes(Dims axes, int64_t rank);
/// `first`, `first + 1` and so on, up to `end`.
Dims axesFrom(int64_t first, int64_t end);
/// Throws Error.
[[noreturn]] void rejectUndefined(std::string_view attribute, std::string_view value);

} // namespace opscope
