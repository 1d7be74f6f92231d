#include "ops/schema/contrib_schemas.h"

#include "onnx/contrib_facts.h"

#include <QJsonArray>

#include <algorithm>
#include <mutex>

namespace opscope {
namespace {

std::string factText(const QJsonValue& value) {
    return value.toString().toStdString();
}

template <typename Read>
auto factList(const QJsonValue& list, Read read) {
    std::vector<decltype(read(list))> items;
    for (const QJsonValue item : list.toArray())
        items.push_back(read(item));
    return items;
}

AttributeValue defaultFromFacts(const QJsonValue& value, std::string_view type) {
    const auto integer = [](const QJsonValue& item) -> int64_t { return item.toInteger(); };
    const auto real = [](const QJsonValue& item) { return static_cast<float>(item.toDouble()); };
    if (value.isUndefined())
        return {};
    if (type == "INT")
        return integer(value);
    if (type == "FLOAT")
        return real(value);
    if (type == "STRING")
        return factText(value);
    if (type == "INTS")
        return factList(value, integer);
    if (type == "FLOATS")
        return factList(value, real);
    return factList(value, factText);
}

SchemaAttribute attributeFromFacts(const QJsonValue& facts) {
    const std::string type = factText(facts["type"]);
    return {.name = factText(facts["name"]),
            .type = type,
            .defaultValue = defaultFromFacts(facts["default"], type),
            .required = facts["required"].toBool()};
}

TypeConstraint constraintFromFacts(const QJsonValue& facts) {
    return {.name = factText(facts["name"]), .allowedTypes = factList(facts["types"], factText)};
}

std::vector<SchemaParameter> parametersFromFacts(const QJsonValue& list, int minCount,
                                                 const std::vector<TypeConstraint>& constraints) {
    using Option = SchemaParameter::Option;
    std::vector<SchemaParameter> parameters = factList(list, [&](const QJsonValue& facts) {
        const std::string type = factText(facts["type"]);
        const auto constraint = std::ranges::find(constraints, type, &TypeConstraint::name);
        const QString option = facts["option"].toString();
        return SchemaParameter{.name = factText(facts["name"]),
                               .types = constraint == constraints.end() ? std::vector{type} : constraint->allowedTypes,
                               .typeName = type,
                               .option = option == "Optional"   ? Option::Optional
                                         : option == "Variadic" ? Option::Variadic
                                                                : Option::Single,
                               .isHomogeneous = !facts["mixed"].toBool()};
    });
    if (!parameters.empty() && parameters.back().option == Option::Variadic)
        parameters.back().minArity = std::max(minCount + 1 - static_cast<int>(parameters.size()), 0);
    return parameters;
}

std::vector<OperatorSchema> readContribSchemas(const std::string& domain) {
    const QJsonObject file = readContribFacts(domain);
    return factList(file["operators"], [&](const QJsonValue& facts) {
        OperatorSchema schema{.name = factText(facts["name"]),
                              .domain = domain,
                              .provider = factText(file["provider"]),
                              .sinceVersion = facts["since"].toInt(),
                              .deprecated = facts["deprecated"].toBool(),
                              .experimental = facts["experimental"].toBool(),
                              .doc = factText(facts["summary"]),
                              .minInputs = facts["inputCount"][0].toInt(),
                              .maxInputs = facts["inputCount"][1].toInt(),
                              .minOutputs = facts["outputCount"][0].toInt(),
                              .maxOutputs = facts["outputCount"][1].toInt(),
                              .attributes = factList(facts["attributes"], attributeFromFacts),
                              .typeConstraints = factList(facts["constraints"], constraintFromFacts),
                              .ignoresUnknownAttributes = facts["ignoresUnknownAttributes"].toBool(),
                              .hasInference = facts["inference"].toBool()};
        schema.inputs = parametersFromFacts(facts["inputs"], schema.minInputs, schema.typeConstraints);
        schema.outputs = parametersFromFacts(facts["outputs"], schema.minOutputs, schema.typeConstraints);
        return schema;
    });
}

} // namespace

const std::vector<OperatorSchema>& contribSchemas(std::string_view domain) {
    struct Slot {
        std::once_flag isRead;
        std::vector<OperatorSchema> schemas;
    };
    static const std::vector<OperatorSchema> none;
    const std::vector<std::string>& domains = contribDomains();
    const auto found = std::ranges::find(domains, domain);
    if (found == domains.end())
        return none;
    static std::vector<Slot> byDomain(domains.size());
    Slot& slot = byDomain[found - domains.begin()];
    std::call_once(slot.isRead, [&] { slot.schemas = readContribSchemas(*found); });
    return slot.schemas;
}

} // namespace opscope
