#include "ops/schema/dump.h"

#include "base/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace opscope {
namespace {

/// Writes each part of a schema.
struct Json {
    QJsonValue operator()(int64_t number) const { return static_cast<qint64>(number); }
    QJsonValue operator()(float number) const { return number; }
    QJsonValue operator()(const std::string& text) const { return toText(text); }
    QJsonValue operator()(const OperatorSchema* schema) const { return (*this)(*schema); }

    template <typename Item>
    QJsonValue operator()(const std::vector<Item>& items) const {
        QJsonArray array;
        for (const Item& item : items)
            array.append((*this)(item));
        return array;
    }

    /// No default is of any other kind.
    template <typename Other>
    QJsonValue operator()(const Other&) const {
        return QJsonValue::Null;
    }

    QJsonValue operator()(const SchemaParameter& parameter) const {
        return QJsonObject{{"name", toText(parameter.name)},
                           {"types", (*this)(parameter.types)},
                           {"type_str", toText(parameter.typeName)},
                           {"description", toText(parameter.description)},
                           {"option", toText(optionName(parameter.option))},
                           {"min_arity", parameter.minArity},
                           {"is_homogeneous", parameter.isHomogeneous},
                           {"differentiation_category", toText(differentiationName(parameter.differentiation))}};
    }

    QJsonValue operator()(const SchemaAttribute& attribute) const {
        return QJsonObject{{"name", toText(attribute.name)},
                           {"description", toText(attribute.description)},
                           {"type", toText(attribute.type)},
                           {"default_value", std::visit(*this, attribute.defaultValue)},
                           {"required", attribute.required}};
    }

    QJsonValue operator()(const TypeConstraint& constraint) const {
        return QJsonObject{{"type_param_str", toText(constraint.name)},
                           {"description", toText(constraint.description)},
                           {"allowed_type_strs", (*this)(constraint.allowedTypes)}};
    }

    QJsonValue operator()(const OperatorSchema& schema) const {
        QJsonObject attributes;
        for (const SchemaAttribute& attribute : schema.attributes)
            attributes.insert(toText(attribute.name), (*this)(attribute));
        QJsonObject fields{{"file", toText(schema.file)},
                           {"line", schema.line},
                           {"support_level", schema.experimental ? "EXPERIMENTAL" : "COMMON"},
                           {"doc", toText(schema.doc)},
                           {"since_version", schema.sinceVersion},
                           {"deprecated", schema.deprecated},
                           {"domain", toText(schema.domain)},
                           {"name", toText(schema.name)},
                           {"min_input", schema.minInputs},
                           {"max_input", schema.maxInputs},
                           {"min_output", schema.minOutputs},
                           {"max_output", schema.maxOutputs},
                           {"attributes", attributes},
                           {"inputs", (*this)(schema.inputs)},
                           {"outputs", (*this)(schema.outputs)},
                           {"type_constraints", (*this)(schema.typeConstraints)},
                           {"has_function", schema.hasFunction},
                           {"has_context_dependent_function", schema.hasContextDependentFunction},
                           {"has_data_propagation_function", schema.hasDataPropagation},
                           {"has_type_and_shape_inference_function", schema.hasInference}};
        if (schema.isContrib())
            fields.insert("provider", toText(schema.provider));
        return fields;
    }
};

} // namespace

QByteArray schemasJson(SchemaSet set) {
    return QJsonDocument(Json()(allSchemas(set)).toArray()).toJson();
}

} // namespace opscope
