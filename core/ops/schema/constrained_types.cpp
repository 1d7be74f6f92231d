#include "ops/schema/constrained_types.h"

#include "ops/schema/catalogue.h"

namespace opscope {
namespace {

ElementType constrainedType(const NodeView& view, const OperatorSchema& schema, const SchemaParameter& result) {
    if (result.types.size() == 1)
        return elementOfSchemaType(result.types[0]);
    for (size_t input = 0; result.isHomogeneous && input < view.node.inputs.size(); ++input) {
        const SchemaParameter* formal = parameterAt(schema.inputs, input);
        if (formal && formal->isHomogeneous && formal->typeName == result.typeName &&
            view.type(input).element != ElementType::Undefined)
            return view.type(input).element;
    }
    return ElementType::Undefined;
}

} // namespace

void addConstrainedTypes(const NodeView& view, std::vector<ValueType>& results) {
    for (size_t output = 0; output < results.size(); ++output) {
        if (results[output].element != ElementType::Undefined || results[output].other)
            continue;
        const OperatorSchema* schema = findSchema(view.node);
        if (!schema || !schema->isContrib())
            return;
        if (const SchemaParameter* formal = parameterAt(schema->outputs, output))
            results[output].element = constrainedType(view, *schema, *formal);
    }
}

} // namespace opscope
