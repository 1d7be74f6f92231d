// Operators in every version, as plain structs: those that ONNX defines, and the contrib operators, which a runtime
// adds. All of it is safe from any thread, and what it returns lives as long as the program.
#pragma once

#include "onnx/ir_versions.h"

namespace opscope {

/// An input or output of an operator.
struct SchemaParameter {
    enum class Option : uint8_t { Single, Optional, Variadic };
    enum class Differentiation : uint8_t { Unknown, Differentiable, NonDifferentiable };

    std::string name;
    std::vector<std::string> types; ///< Sorted: "tensor(double)", "tensor(float)".
    std::string typeName;           ///< The name of a constraint, such as "T", or one type.
    std::string description;
    Option option = Option::Single;
    int minArity = 1;
    bool isHomogeneous = true;
    Differentiation differentiation = Differentiation::Unknown;
};

struct SchemaAttribute {
    std::string name;
    std::string description;
    std::string type;            ///< As ONNX names it: "INT", "INTS", "TENSOR".
    AttributeValue defaultValue; ///< std::monostate if there is none.
    bool required = false;
};

struct TypeConstraint {
    std::string name;
    std::string description;
    std::vector<std::string> allowedTypes;
};

/// One version of one operator.
struct OperatorSchema {
    std::string name;
    std::string domain;   ///< Empty for ONNX's own.
    std::string provider; ///< Who defines a contrib operator: "ONNX Runtime 1.26". Its domain may be ONNX's.
    int sinceVersion = 0;
    bool deprecated = false;
    bool experimental = false; ///< Its support level: "EXPERIMENTAL" instead of "COMMON".
    std::string doc;
    std::string file; ///< Where ONNX's source defines it.
    int line = 0;

    int minInputs = 0;
    int maxInputs = 0;
    int minOutputs = 0;
    int maxOutputs = 0;
    std::vector<SchemaParameter> inputs;
    std::vector<SchemaParameter> outputs;
    std::vector<SchemaAttribute> attributes; ///< Sorted by name.
    std::vector<TypeConstraint> typeConstraints;

    bool ignoresUnknownAttributes = false; ///< Told only of a contrib operator.
    bool hasFunction = false;
    bool hasContextDependentFunction = false;
    bool hasDataPropagation = false;
    bool hasInference = false;

    bool isContrib() const { return !provider.empty(); }
    /// Null if it has none of that name.
    const SchemaAttribute* attribute(std::string_view attributeName) const;
};

/// As ONNX names them: "Single", "NonDifferentiable".
std::string_view optionName(SchemaParameter::Option option);
std::string_view differentiationName(SchemaParameter::Differentiation differentiation);

/// The parameter for a node's input or output at `index`; the last may stand for many. Null if there is none.
const SchemaParameter* parameterAt(const std::vector<SchemaParameter>& parameters, size_t index);
/// Float32 for "tensor(float)". Undefined for what is no tensor.
ElementType elementOfSchemaType(std::string_view type);

/// The version that is in force at `opset`, deprecated or not, or null: ONNX's, or else a contrib operator.
const OperatorSchema* findSchema(std::string_view domain, std::string_view op, int64_t opset);
/// Null also for a call of a local function.
const OperatorSchema* findSchema(const Node& node);
/// Only what ONNX defines, which its library can infer and convert, and any runtime may be expected to know.
const OperatorSchema* findOnnxSchema(std::string_view domain, std::string_view op, int64_t opset);
const OperatorSchema* findOnnxSchema(const Node& node);
/// The versions of one operator, oldest first, whoever defines them.
std::vector<const OperatorSchema*> schemaVersions(std::string_view domain, std::string_view op);

enum class SchemaSet : uint8_t { Onnx, WithContrib };
/// Sorted by domain, name and version.
const std::vector<const OperatorSchema*>& allSchemas(SchemaSet set = SchemaSet::Onnx);

} // namespace opscope
