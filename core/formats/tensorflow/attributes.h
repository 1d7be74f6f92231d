// The attributes of TensorFlow nodes: their kinds, checked access, and the defaults that a file may leave out.
#pragma once

#include "ir/model.h"

namespace opscope::tf {

/// The domain of every node of a TensorFlow model.
inline constexpr std::string_view domain = "tensorflow";
extern const FormatFacts formatFacts;

/// The 16 kinds of value, and the three things that an attribute may hold instead.
///
/// In an Attribute, a bool is the text "true" or "false", a type is its dataTypeName, a shape is a ValueType, and a
/// func is the Subgraph of its body, or its name if the library lacks it. A list of tensor descriptors has ValueTypes.
enum class Kind : uint8_t {
    Missing,
    EmptyList,
    Placeholder,
    String,
    Int,
    Float,
    Bool,
    Type,
    Shape,
    Tensor,
    Func,
    StringList,
    IntList,
    FloatList,
    BoolList,
    TypeList,
    ShapeList,
    TensorList,
    FuncList,
};

/// As TensorFlow spells it: "int", "list(func)".
std::string_view kindName(Kind kind);

Attribute makeAttribute(std::string name, Kind kind, AttributeValue value);
Kind kindOf(const Attribute& attribute);

/// Whether the attribute passes for that kind. An empty list, or no value at all, passes for any list.
bool hasKind(const Attribute& attribute, Kind kind);

/// Adds what TensorFlow strips from a file, or did not have when the file was written.
void addDefaults(Node& node);

/// Reads a node's attributes. Each method throws Error, naming the node and the attribute, for one that is absent or of
/// another kind, and for a type that is not valid.
class Attributes {
public:
    explicit Attributes(const Node& node) : m_node(node) {}

    const Attribute& checked(std::string_view name, Kind kind) const;

    std::string text(std::string_view name) const { return get<std::string>(name, Kind::String); }
    int64_t integer(std::string_view name) const { return get<int64_t>(name, Kind::Int); }
    float real(std::string_view name) const { return get<float>(name, Kind::Float); }
    bool flag(std::string_view name) const { return get<std::string>(name, Kind::Bool) == "true"; }
    /// Without a shape.
    ValueType dataType(std::string_view name) const { return parsed(name, get<std::string>(name, Kind::Type)); }
    /// Absent when the rank is unknown.
    std::optional<std::vector<Dim>> shape(std::string_view name) const {
        return get<ValueType>(name, Kind::Shape).shape;
    }
    Tensor tensor(std::string_view name) const { return get<Tensor>(name, Kind::Tensor); }
    /// Throws Error too for a function that the library lacks.
    GraphId function(std::string_view name) const;

    std::vector<int64_t> ints(std::string_view name) const { return get<std::vector<int64_t>>(name, Kind::IntList); }
    std::vector<ValueType> types(std::string_view name) const;
    /// The types and shapes that `input_tensor_desc` or `output_tensor_desc` gives.
    std::vector<ValueType> descriptors(std::string_view name) const {
        return get<std::vector<ValueType>>(name, Kind::FuncList);
    }

private:
    template <typename Held>
    Held get(std::string_view name, Kind kind) const {
        const Held* held = std::get_if<Held>(&checked(name, kind).value);
        return held ? *held : Held();
    }

    ValueType parsed(std::string_view name, const std::string& typeName) const;

    const Node& m_node;
};

} // namespace opscope::tf
