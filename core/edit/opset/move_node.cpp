#include "edit/opset/move_node.h"

#include "edit/rules/forms.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <set>

namespace opscope::rewrite {
namespace {

bool isNeutral(const Attribute& attribute, const OperatorSchema& schema) {
    // Attributes of the first opsets that never changed a result.
    static const std::set<std::string_view> hints = {"broadcast", "consumed_inputs", "is_test", "output_sequence"};
    if (const auto* steps = std::get_if<Dims>(&attribute.value); steps && attribute.name == "dilations")
        return std::ranges::count(*steps, 1) == std::ssize(*steps);
    const SchemaAttribute* formal = schema.attribute(attribute.name);
    return hints.contains(attribute.name) || (formal && formal->defaultValue.index() == attribute.value.index() &&
                                              attributeText(formal->defaultValue) == attributeText(attribute.value));
}

void dropForeignAttributes(const Move& move, const OperatorSchema& from, const OperatorSchema& to) {
    for (const Attribute& attribute : move.node.attributes) {
        if (!to.attribute(attribute.name) && !isNeutral(attribute, from))
            move.refuse(attribute.name);
    }
    std::erase_if(move.node.attributes, [&](const Attribute& attribute) { return !to.attribute(attribute.name); });
}

/// Of a container, only the kind counts. A type that is unknown is allowed.
bool allows(const SchemaParameter& formal, const ValueType& type) {
    if (type.other) {
        const std::string kind = type.other->text.substr(0, 3); // Schemas shorten "sequence" to "seq".
        return std::ranges::any_of(formal.types, [&](const std::string& each) { return each.starts_with(kind); });
    }
    const std::string_view name = type.element == ElementType::Float32   ? "float"
                                  : type.element == ElementType::Float64 ? "double"
                                                                         : elementName(type.element);
    return type.element == ElementType::Undefined ||
           std::ranges::count(formal.types, "tensor(" + std::string(name) + ')') > 0;
}

void checkValues(const GraphBuilder& context, std::vector<ValueId>& values, const std::vector<SchemaParameter>& formals,
                 int least, int most) {
    while (std::ssize(values) > least && values.back() == noId)
        values.pop_back();
    if (std::ssize(values) < least)
        throw Error(Text::tr("It lacks an input or output that opset %1 needs."), context.opset());
    if (std::ssize(values) > most)
        throw Error(Text::tr("It has an input or output that opset %1 does not define."), context.opset());
    for (size_t i = 0; i < values.size(); ++i) {
        const SchemaParameter& formal = formals[std::min(i, formals.size() - 1)];
        if (values[i] != noId && !allows(formal, context.type(values[i])))
            throw Error(Text::tr("`%1` is `%2`, which opset %3 does not allow there."), formal.name,
                        context.type(values[i]).text(), context.opset());
    }
}

} // namespace

void decompose(const Move& move) {
    if (!expandFunction(move.context, move.node))
        throw Error(Text::tr("Opset %1 has no such operator, and ONNX does not define it by others."), move.to());
}

void Move::refuse(std::string_view setting) const {
    if (const Attribute* attribute = node.attribute(setting))
        throw Error(Text::tr("`%1` is `%2`, which opset %3 cannot state."), setting, attributeText(attribute->value),
                    to());
    throw Error(Text::tr("Opset %1 cannot state its `%2`."), to(), setting);
}

bool fitsOpset(const Node& node, int32_t opset) {
    // From opset 18 on, ONNX infers it through a body that does not know the default of `axes`.
    if (node.is("MeanVarianceNormalization") && opset >= 18 && !node.attribute("axes"))
        return false;
    return findSchema(node) && findSchema(node) == findSchema("", node.op, opset);
}

void moveNode(GraphBuilder& context, Node node) {
    const OperatorSchema* from = findOnnxSchema(node);
    if (!from && findSchema(node)) {
        // ONNX took these two over as they were.
        if (isOneOf(node, {"LayerNormalization", "ThresholdedRelu"})) {
            node.opset = context.opset();
            return context.put(std::move(node));
        }
        if (expandForerunner(context, node) || expandFunction(context, node))
            return;
    }
    if (!from)
        throw Error(Text::tr("ONNX does not define it at opset %1."), node.opset);
    if (!fitsOpset(node, context.opset())) {
        const Move move{context, node};
        if (adaptMeaning(move))
            return;
        const OperatorSchema* to = findOnnxSchema("", node.op, context.opset());
        // GroupNormalization's scale was one for each group, and became one for each channel.
        if (!to || to->deprecated || (node.is("GroupNormalization") && move.crosses(21)))
            return decompose(move);
        moveSettings(move);
        if (node.stringOr("auto_pad", "NOTSET").empty())
            removeAttribute(node, "auto_pad"); // Later opsets do not take an empty one beside `pads`.
        if (move.fallsBelow(11))
            countFromStart(move);
        dropForeignAttributes(move, *from, *to);
        checkValues(context, node.inputs, to->inputs, to->minInputs, to->maxInputs);
        checkValues(context, node.outputs, to->outputs, to->minOutputs, to->maxOutputs);
    }
    node.opset = context.opset();
    context.put(std::move(node));
}

} // namespace opscope::rewrite
