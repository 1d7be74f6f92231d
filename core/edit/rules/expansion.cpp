// The last resorts, for any operator: its result if that is constant, or the body by which ONNX defines it.
#include "edit/rules/forms.h"
#include "edit/shaping.h"
#include "ir/traversal.h"
#include "ops/function_body.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// For what `fold-constants` leaves since the file would grow.
bool storeResult(RewriteContext& context, const Node& node) {
    const ValueId result = node.output(0);
    return node.outputs.size() == 1 && !node.is("Identity") && context.isConstant(result) &&
           !context.isOutput(result) && context.finish(node, context.store(context.constant(result)));
}

/// A converter may make variables of initializers, where its own operator needs a constant.
bool padsFromConstantNode(RewriteContext& context, const Node& node) {
    if (!context.isStored(node.input(1)) || context.producer(node.input(1), {"Constant"}))
        return false;
    Node pad = node;
    pad.inputs[1] = context.add("Constant", {}, {{"value", context.constant(node.input(1))}});
    context.put(std::move(pad));
    return true;
}

bool castsToItsOwnType(const Graph& body, const Node& node) {
    return isOneOf(node, {"Cast", "CastLike"}) && body.values[node.input(0)].type.element != ElementType::Undefined &&
           body.values[node.input(0)].type.element == body.values[node.output(0)].type.element;
}

bool byOnnxBody(GraphBuilder& context, const Node& node) {
    const std::optional<Graph> body = expandFunctionBody(context.graph(), node);
    if (!body)
        return false;
    std::vector<ValueId> ids(body->values.size(), noId);
    for (size_t i = 0; i < body->inputs.size(); ++i) {
        if (body->inputs[i] != noId)
            ids[body->inputs[i]] = node.input(i);
    }
    const auto own = [&](ValueId id) {
        if (id != noId && ids[id] == noId) {
            const Value& value = body->values[id];
            const std::string name = value.name.substr(value.name.rfind('/') + 1);
            ids[id] = value.constant ? context.store(*value.constant, name) : context.newValue(name);
        }
        return id == noId ? noId : ids[id];
    };
    for (const Node& inner : body->nodes) {
        if (isFolded(*body, inner))
            continue;
        if (inner.is("Identity") || castsToItsOwnType(*body, inner)) {
            ids[inner.output(0)] = own(inner.input(0));
            continue;
        }
        Node copy{.op = inner.op, .domain = inner.domain, .opset = inner.opset, .attributes = inner.attributes};
        // This leaves no empty name at the end, which QNN and NNAPI would refuse.
        for (size_t i = 0; i < inner.inputs.size(); ++i)
            setInput(copy, i, own(inner.inputs[i]));
        std::ranges::transform(inner.outputs, std::back_inserter(copy.outputs), own);
        context.put(std::move(copy));
    }
    for (size_t i = 0; i < node.outputs.size(); ++i)
        context.bind(node.outputs[i], own(body->outputs[i]));
    return true;
}

bool expandClip(GraphBuilder& context, const Node& node) {
    Node clip = node;
    const auto [low, high] = clipBounds(context, node);
    setInput(clip, 1, low);
    setInput(clip, 2, high);
    return byOnnxBody(context, clip);
}

/// ONNX's body adds minus infinity for what a boolean mask hides, so a row that is hidden whole would give no numbers.
bool expandAttention(GraphBuilder& context, const Node& node) {
    if (node.input(3) != noId && node.intOr("is_causal", 0) != 0)
        throw Decline("runtimes-disagree",
                      Text::tr("Runtimes disagree on a row that its mask and `is_causal` hide whole."));
    if (node.floatOr("softcap", 0) != 0 && (node.input(3) != noId || node.intOr("is_causal", 0) != 0))
        throw Decline("runtimes-disagree", Text::tr("Runtimes disagree on whether `softcap` comes before its mask."));
    Node attention = node;
    if (const ValueId mask = node.input(3); mask != noId && context.element(mask) == ElementType::Bool) {
        const ValueId query = node.input(0);
        attention.inputs[3] = context.add(
            "Where", {mask, context.number(0, query), context.number(-largestNumber(context.element(query)), query)});
    }
    return byOnnxBody(context, attention);
}

/// A runtime may multiply by the reciprocal where the body divides.
bool expandSoftsign(GraphBuilder& context, const Node& node) {
    context.roundOtherwise();
    return byOnnxBody(context, node);
}

/// For a body that computes in float32 whatever the type.
bool byBodyOfFloats(GraphBuilder& context, const Node& node) {
    if (context.element(node.input(0)) != ElementType::Float32)
        throw Decline("no-exact-form",
                      fill(Text::tr("ONNX's definition of it computes in float32, which cannot hold every %1."),
                           elementName(context.element(node.input(0)))));
    return byOnnxBody(context, node);
}

/// Bernoulli's body draws with the opposite probability, DynamicQuantizeLinear's divides by 0 for a tensor of zeros,
/// and Range's counts in float32.
bool refuseBody(GraphBuilder& /*context*/, const Node& /*node*/) {
    throw Decline("no-exact-form", Text::tr("ONNX's definition of it by other operators is wrong for some inputs."));
}

} // namespace

bool inFloat32(GraphBuilder& context, const Node& node, bool (*form)(GraphBuilder&, const Node&)) {
    if (!isHalf(context.element(node.input(0))))
        return form(context, node);
    Node wide = node;
    const auto isNarrow = [&](ValueId value) { return value != noId && isHalf(context.element(value)); };
    for (ValueId& input : wide.inputs)
        input = isNarrow(input) ? cast(context, input, ElementType::Float32) : input;
    for (ValueId& output : wide.outputs)
        output = isNarrow(output) ? context.newValue("float32") : output;
    if (!form(context, wide))
        return false;
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        if (wide.outputs[i] != node.outputs[i])
            context.bind(node.outputs[i], cast(context, wide.outputs[i], context.element(node.outputs[i])));
    }
    return true;
}

bool expandFunction(GraphBuilder& context, const Node& node) {
    static const std::pair<std::vector<std::string_view>, bool (*)(GraphBuilder&, const Node&)> ownForms[] = {
        {{"Attention"}, expandAttention},
        {{"Bernoulli", "DynamicQuantizeLinear", "Range"}, refuseBody},
        {{"Celu"}, expandCelu},
        {{"Clip"}, expandClip},
        {{"Gelu"}, expandGelu},
        {{"GroupNormalization"}, withWideSums<expandGroupNorm>},
        {{"HardSwish"}, hardSwishByHardSigmoid},
        {{"LayerNormalization"}, withWideSums<expandLayerNorm>},
        {{"LogSoftmax", "ReduceLogSum", "Softmax"}, withWideSums<byOnnxBody>},
        {{"MeanVarianceNormalization"}, withWideSums<expandMeanVarianceNorm>},
        {{"NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"}, withWideSums<byOnnxBody>},
        {{"RMSNormalization", "ReduceL2"}, withWideSums<byBodyOfFloats>},
        {{"ReduceLogSumExp"}, withWideSums<expandLogSumExp>},
        {{"Softplus"}, expandSoftplus},
        {{"Softsign"}, expandSoftsign}};
    const auto own = std::ranges::find_if(ownForms, [&](const auto& each) { return isOneOf(node, each.first); });
    return own == std::end(ownForms) ? byOnnxBody(context, node) : own->second(context, node);
}

Rules expansionRules() {
    return {{.id = "constant-node",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A Pad's amounts as a Constant node"),
             .operators = {"Pad"},
             .forms = {padsFromConstantNode}},
            {.id = "store-constant",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A constant result as a weight, even if the file grows"),
             .forms = {storeResult}},
            {.id = "function-body",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "An operator as the body by which ONNX defines it"),
             .forms = {expandFunction}}};
}

} // namespace opscope::rewrite
