#include "ops/schema/catalogue.h"

#include <onnx/defs/schema.h>

#include <algorithm>
#include <array>
#include <limits>
#include <mutex>
#include <unordered_map>

namespace opscope {
namespace {

using onnx::OpSchema;
using onnx::OpSchemaRegistry;

constexpr int64_t anyOpset = std::numeric_limits<int>::max();

/// ONNX's defaults are numbers, strings and lists of them.
AttributeValue defaultOf(const onnx::AttributeProto& proto) {
    switch (proto.type()) {
    case onnx::AttributeProto::INT:
        return proto.i();
    case onnx::AttributeProto::FLOAT:
        return proto.f();
    case onnx::AttributeProto::STRING:
        return proto.s();
    case onnx::AttributeProto::INTS:
        return std::vector<int64_t>(proto.ints().begin(), proto.ints().end());
    case onnx::AttributeProto::FLOATS:
        return std::vector<float>(proto.floats().begin(), proto.floats().end());
    case onnx::AttributeProto::STRINGS:
        return std::vector<std::string>(proto.strings().begin(), proto.strings().end());
    default:
        return {};
    }
}

std::vector<SchemaParameter> parametersOf(const std::vector<OpSchema::FormalParameter>& formals) {
    std::vector<SchemaParameter> parameters;
    parameters.reserve(formals.size());
    for (const OpSchema::FormalParameter& formal : formals) {
        std::vector<std::string> types;
        for (const std::string* type : formal.GetTypes())
            types.push_back(*type);
        std::ranges::sort(types);
        parameters.push_back(
            {.name = formal.GetName(),
             .types = std::move(types),
             .typeName = formal.GetTypeStr(),
             .description = formal.GetDescription(),
             .option = static_cast<SchemaParameter::Option>(formal.GetOption()),
             .minArity = formal.GetMinArity(),
             .isHomogeneous = formal.GetIsHomogeneous(),
             .differentiation = static_cast<SchemaParameter::Differentiation>(formal.GetDifferentiationCategory())});
    }
    return parameters;
}

OperatorSchema described(const OpSchema& source) {
    OperatorSchema schema{.name = source.Name(),
                          .domain = source.domain(),
                          .sinceVersion = source.since_version(),
                          .deprecated = source.deprecated(),
                          .experimental = source.support_level() == OpSchema::SupportType::EXPERIMENTAL,
                          .doc = source.doc() ? source.doc() : "",
                          .file = source.file(),
                          .line = source.line(),
                          .minInputs = source.min_input(),
                          .maxInputs = source.max_input(),
                          .minOutputs = source.min_output(),
                          .maxOutputs = source.max_output(),
                          .inputs = parametersOf(source.inputs()),
                          .outputs = parametersOf(source.outputs()),
                          .hasFunction = source.HasFunction(),
                          .hasContextDependentFunction = source.HasContextDependentFunction(),
                          .hasDataPropagation = source.has_data_propagation_function(),
                          .hasInference = source.has_type_and_shape_inference_function()};
    std::map<std::string_view, const OpSchema::Attribute*> byName;
    for (const auto& [name, attribute] : source.attributes())
        byName.emplace(name, &attribute);
    for (const auto& [name, attribute] : byName) {
        schema.attributes.push_back({attribute->name, attribute->description,
                                     onnx::AttributeProto::AttributeType_Name(attribute->type),
                                     defaultOf(attribute->default_value), attribute->required});
    }
    for (const OpSchema::TypeConstraintParam& constraint : source.typeConstraintParams())
        schema.typeConstraints.push_back(
            {constraint.type_param_str, constraint.description, constraint.allowed_type_strs});
    return schema;
}

} // namespace

const SchemaAttribute* OperatorSchema::attribute(std::string_view attributeName) const {
    const auto found = std::ranges::find(attributes, attributeName, &SchemaAttribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

std::string_view optionName(SchemaParameter::Option option) {
    constexpr std::array names = {"Single", "Optional", "Variadic"};
    return names.at(static_cast<size_t>(option));
}

std::string_view differentiationName(SchemaParameter::Differentiation differentiation) {
    constexpr std::array names = {"Unknown", "Differentiable", "NonDifferentiable"};
    return names.at(static_cast<size_t>(differentiation));
}

const OperatorSchema* findSchema(std::string_view domain, std::string_view op, int64_t opset) {
    const auto version = static_cast<int>(std::clamp<int64_t>(opset, 0, anyOpset));
    const OpSchema* source = OpSchemaRegistry::Schema(std::string(op), version, std::string(domain));
    if (!source)
        return nullptr;

    static std::mutex mutex;
    static std::unordered_map<const OpSchema*, OperatorSchema> built;
    const std::scoped_lock lock(mutex);
    auto found = built.find(source);
    if (found == built.end())
        found = built.emplace(source, described(*source)).first;
    return &found->second;
}

const OperatorSchema* findSchema(const Node& node) {
    return node.function == noId ? findSchema(node.domain, node.op, node.opset) : nullptr;
}

std::vector<const OperatorSchema*> schemaVersions(std::string_view domain, std::string_view op) {
    std::vector<const OperatorSchema*> versions;
    for (const OperatorSchema* schema = findSchema(domain, op, anyOpset); schema;
         schema = findSchema(domain, op, schema->sinceVersion - 1))
        versions.insert(versions.begin(), schema);
    return versions;
}

const std::vector<const OperatorSchema*>& allSchemas() {
    static const std::vector<const OperatorSchema*> all = [] {
        std::map<std::pair<std::string, std::string>, std::vector<const OperatorSchema*>> operators;
        for (const OpSchema& newest : OpSchemaRegistry::get_all_schemas())
            operators[{newest.domain(), newest.Name()}] = schemaVersions(newest.domain(), newest.Name());
        std::vector<const OperatorSchema*> schemas;
        for (const auto& [key, versions] : operators)
            schemas.insert(schemas.end(), versions.begin(), versions.end());
        return schemas;
    }();
    return all;
}

} // namespace opscope
