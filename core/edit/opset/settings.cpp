// The settings that early opsets give as attributes and later ones as inputs. The schemas say which they are.
#include "edit/opset/move_node.h"
#include "ops/schema/catalogue.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opscope::rewrite {
namespace {

/// Two settings got another name as inputs.
std::string attributeFor(const SchemaParameter& input) {
    return input.name == "K" ? "k" : input.name == "constant_value" ? "value" : input.name;
}

/// Whether the input has the type of the operator's data, where its attribute is a float32.
bool isElement(const OperatorSchema& schema, size_t input) {
    return schema.inputs[input].typeName == schema.inputs[0].typeName;
}

ValueId asInput(const Move& move, const std::string& name, bool isOfDataType) {
    auto& [context, node] = move;
    if (const auto* numbers = node.find<std::vector<float>>(name))
        return context.store(Tensor::fromFloats({std::ssize(*numbers)}, *numbers));
    if (const auto* number = node.find<float>(name))
        return isOfDataType ? context.number(*number, node.input(0)) : context.float32(*number);
    if (const auto* number = node.find<int64_t>(name))
        return context.store(Tensor::fromInts(node.is("TopK") ? Dims{1} : Dims(), Dims{*number}));
    return context.integers(node.intsOr(name));
}

bool isFloat32(double number) {
    return !std::isfinite(number) ||
           (std::abs(number) <= std::numeric_limits<float>::max() && static_cast<float>(number) == number);
}

AttributeValue asAttribute(const Tensor& tensor, const SchemaAttribute& formal) {
    if (formal.type.starts_with("INT"))
        return formal.type == "INTS" ? AttributeValue(tensor.ints()) : tensor.ints().front();
    return formal.type == "FLOATS" ? AttributeValue(tensor.floats()) : tensor.floats().front();
}

} // namespace

void moveSettings(const Move& move) {
    auto& [context, node] = move;
    const OperatorSchema* from = findSchema(node);
    const OperatorSchema* to = findSchema("", node.op, move.to());
    if (!from || !to)
        return;
    for (size_t input = 1; input < to->inputs.size(); ++input) {
        const std::string name = attributeFor(to->inputs[input]);
        if (node.attribute(name) && !to->attribute(name) && (from->attribute(name) || input >= from->inputs.size())) {
            setInput(node, input, asInput(move, name, isElement(*to, input)));
            removeAttribute(node, name);
        }
    }
    for (size_t input = to->inputs.size(); input < from->inputs.size(); ++input) {
        const SchemaAttribute* formal = to->attribute(attributeFor(from->inputs[input]));
        if (!formal || node.input(input) == noId)
            continue;
        if (!context.isConstant(node.input(input)))
            throw Error(Text::tr("`%1` is computed, and opset %2 takes only a constant."), formal->name, move.to());
        const Tensor tensor = context.constant(node.input(input));
        if (isElement(*from, input) && !std::ranges::all_of(tensor.doubles(), isFloat32))
            move.refuse(formal->name);
        if (tensor.count() > 0)
            node.setAttribute(formal->name, asAttribute(tensor, *formal));
        setInput(node, input, noId);
    }
}

} // namespace opscope::rewrite
