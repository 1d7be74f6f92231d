#include "ops/schema/catalogue.h"

#include "base/text.h"
#include "onnx/contrib_facts.h"
#include "ops/schema/contrib_schemas.h"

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

const OperatorSchema* findContribSchema(std::string_view domain, std::string_view op, int64_t opset) {
    // ONNX Runtime takes the newest version of a domain of its own that the model does not import.
    const int64_t version = opset == 0 && !domain.empty() ? anyOpset : opset;
    const OperatorSchema* found = nullptr;
    for (const OperatorSchema& schema : std::ranges::equal_range(contribSchemas(domain), op, {}, &OperatorSchema::name))
        found = schema.sinceVersion <= version ? &schema : found;
    return found;
}

std::vector<const OperatorSchema*> onnxSchemas() {
    std::vector<const OperatorSchema*> schemas;
    for (const OpSchema& newest : OpSchemaRegistry::get_all_schemas()) {
        for (const OperatorSchema* schema = findOnnxSchema(newest.domain(), newest.Name(), anyOpset); schema;
             schema = findOnnxSchema(newest.domain(), newest.Name(), schema->sinceVersion - 1))
            schemas.push_back(schema);
    }
    return schemas;
}

std::vector<const OperatorSchema*> inCatalogueOrder(std::vector<const OperatorSchema*> schemas) {
    std::ranges::sort(schemas, {}, [](const OperatorSchema* schema) {
        return std::tie(schema->domain, schema->name, schema->sinceVersion);
    });
    return schemas;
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

const SchemaParameter* parameterAt(const std::vector<SchemaParameter>& parameters, size_t index) {
    if (index < parameters.size())
        return &parameters[index];
    return !parameters.empty() && parameters.back().option == SchemaParameter::Option::Variadic ? &parameters.back()
                                                                                                : nullptr;
}

ElementType elementOfSchemaType(std::string_view type) {
    constexpr std::string_view start = "tensor(";
    if (!type.starts_with(start) || !type.ends_with(')'))
        return ElementType::Undefined;
    const std::string name = toText(type.substr(start.size(), type.size() - start.size() - 1)).toUpper().toStdString();
    onnx::TensorProto::DataType number{};
    return onnx::TensorProto::DataType_Parse(name, &number) ? elementTypeFromOnnx(number) : ElementType::Undefined;
}

const OperatorSchema* findOnnxSchema(std::string_view domain, std::string_view op, int64_t opset) {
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

const OperatorSchema* findOnnxSchema(const Node& node) {
    if (node.function != noId || !node.domain.empty())
        return node.function == noId ? findOnnxSchema(node.domain, node.op, node.opset) : nullptr;
    // Analysis asks several times for each node, and ONNX's registry is slow to answer.
    struct Answer {
        const OperatorSchema* schema = nullptr;
        int32_t opset = 0;
    };
    thread_local std::array<Answer, 256> recent;
    Answer& answer = recent[std::hash<std::string>()(node.op) % recent.size()];
    if (!answer.schema || answer.opset != node.opset || answer.schema->name != node.op)
        answer = {findOnnxSchema(node.domain, node.op, node.opset), node.opset};
    return answer.schema;
}

const OperatorSchema* findSchema(std::string_view domain, std::string_view op, int64_t opset) {
    const OperatorSchema* standard = findOnnxSchema(domain, op, opset);
    return standard ? standard : findContribSchema(domain, op, opset);
}

const OperatorSchema* findSchema(const Node& node) {
    const OperatorSchema* standard = findOnnxSchema(node);
    return standard || node.function != noId ? standard : findContribSchema(node.domain, node.op, node.opset);
}

std::vector<const OperatorSchema*> schemaVersions(std::string_view domain, std::string_view op) {
    std::vector<const OperatorSchema*> versions;
    for (const OperatorSchema* schema = findSchema(domain, op, anyOpset); schema;
         schema = schema->sinceVersion > 1 ? findSchema(domain, op, schema->sinceVersion - 1) : nullptr)
        versions.insert(versions.begin(), schema);
    return versions;
}

const std::vector<const OperatorSchema*>& allSchemas(SchemaSet set) {
    if (set == SchemaSet::Onnx) {
        static const std::vector<const OperatorSchema*> standard = inCatalogueOrder(onnxSchemas());
        return standard;
    }
    static const std::vector<const OperatorSchema*> all = [] {
        std::vector<const OperatorSchema*> schemas = onnxSchemas();
        for (const std::string& domain : contribDomains()) {
            for (const OperatorSchema& schema : contribSchemas(domain))
                schemas.push_back(&schema);
        }
        return inCatalogueOrder(std::move(schemas));
    }();
    return all;
}

} // namespace opscope
