// A node's named settings.
#pragma once

#include "ir/ids.h"
#include "ir/tensor.h"

#include <string>
#include <variant>
#include <vector>

namespace opscope {

/// A subgraph, or the body of the function that the attribute names.
struct Subgraph {
    GraphId graph = noId;
};

/// Inside a function body: the value of the caller's attribute of this name.
struct AttributeReference {
    std::string name;
};

using AttributeValue =
    std::variant<std::monostate, int64_t, float, std::string, Tensor, Subgraph, ValueType, std::vector<int64_t>,
                 std::vector<float>, std::vector<std::string>, std::vector<Tensor>, std::vector<Subgraph>,
                 std::vector<ValueType>, AttributeReference>;

struct Attribute {
    std::string name;
    AttributeValue value;
    std::string opaque; ///< Serialized fields of the file's message that the graph does not model.
};

/// The value on one line: "1, 1", "float32[64, 3]". Lists stop after `mostItems`.
std::string attributeText(const AttributeValue& value, int64_t maxItems = 16);
/// The elements on one line if there are at most `mostItems` and they are in memory, else the type and shape.
std::string tensorText(const Tensor& tensor, int64_t maxItems = 16);

} // namespace opscope
