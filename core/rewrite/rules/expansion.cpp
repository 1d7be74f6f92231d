// The last resorts, for any operator: its result if that is constant, or the body by which ONNX defines it.
#include "graph/traversal.h"
#include "rewrite/rules/forms.h"
#include "rewrite/shaping.h"

#include <algorithm>

namespace opscope::rewrite {
namespace {

/// For what `fold-constants` leaves since the file would grow.
bool storeResult(Site& site, const Node& node) {
    const ValueId result = node.output(0);
    return node.outputs.size() == 1 && !node.is("Identity") && site.isConstant(result) && !site.isOutput(result) &&
           site.finish(node, site.store(site.constant(result)));
}

bool castsToItsOwnType(const Graph& body, const Node& node) {
    return (node.is("Cast") || node.is("CastLike")) &&
           body.values[node.input(0)].type.element != ElementType::Undefined &&
           body.values[node.input(0)].type.element == body.values[node.output(0)].type.element;
}

bool byOnnxBody(Site& site, const Node& node) {
    const std::optional<Graph> body = site.functionBody(node);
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
            ids[id] = value.constant ? site.store(*value.constant, name) : site.newValue(name);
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
        std::ranges::transform(inner.inputs, std::back_inserter(copy.inputs), own);
        std::ranges::transform(inner.outputs, std::back_inserter(copy.outputs), own);
        site.put(std::move(copy));
    }
    for (size_t i = 0; i < node.outputs.size(); ++i)
        site.bind(node.outputs[i], own(body->outputs[i]));
    return true;
}

bool expandClip(Site& site, const Node& node) {
    Node clip = node;
    const auto [low, high] = clipBounds(site, node);
    setInput(clip, 1, low);
    setInput(clip, 2, high);
    return byOnnxBody(site, clip);
}

/// ONNX's body adds minus infinity for what a boolean mask hides, so a row that is hidden whole would give no numbers.
bool expandAttention(Site& site, const Node& node) {
    if (node.input(3) != noId && node.intOr("is_causal", 0) != 0)
        throw Inexact(Text::tr("Runtimes disagree on a row that its mask and `is_causal` hide whole."));
    if (node.floatOr("softcap", 0) != 0 && (node.input(3) != noId || node.intOr("is_causal", 0) != 0))
        throw Inexact(Text::tr("Runtimes disagree on whether `softcap` comes before its mask."));
    Node attention = node;
    if (const ValueId mask = node.input(3); mask != noId && site.element(mask) == ElementType::Bool) {
        const ValueId query = node.input(0);
        attention.inputs[3] =
            site.add("Where", {mask, site.number(0, query), site.number(-largestNumber(site.element(query)), query)});
    }
    return byOnnxBody(site, attention);
}

/// A runtime may multiply by the reciprocal where the body divides.
bool expandSoftsign(Site& site, const Node& node) {
    site.roundOtherwise();
    return byOnnxBody(site, node);
}

/// For a body that computes in float32 whatever the type.
bool byBodyOfFloats(Site& site, const Node& node) {
    if (site.element(node.input(0)) != ElementType::Float32)
        throw Inexact(Text::tr("ONNX's definition of it computes in float32, which cannot hold every %1."),
                      elementName(site.element(node.input(0))));
    return byOnnxBody(site, node);
}

/// Bernoulli's body draws with the opposite probability, DynamicQuantizeLinear's divides by 0 for a tensor of zeros,
/// and Range's counts in float32.
bool refuseBody(Site& /*site*/, const Node& /*node*/) {
    throw Inexact(Text::tr("ONNX's definition of it by other operators is wrong for some inputs."));
}

/// Kernels keep their sums in float32, since those of half precision overflow from 65,504 on.
template <auto form>
bool withWideSums(Site& site, const Node& node) {
    if (!isHalf(site.element(node.input(0))))
        return form(site, node);
    Node wide = node;
    const auto isNarrow = [&](ValueId value) { return value != noId && isHalf(site.element(value)); };
    for (ValueId& input : wide.inputs)
        input = isNarrow(input) ? cast(site, input, ElementType::Float32) : input;
    for (ValueId& output : wide.outputs)
        output = isNarrow(output) ? site.newValue("float32") : output;
    if (!form(site, wide))
        return false;
    for (size_t i = 0; i < node.outputs.size(); ++i) {
        if (wide.outputs[i] != node.outputs[i])
            site.bind(node.outputs[i], cast(site, wide.outputs[i], site.element(node.outputs[i])));
    }
    return true;
}

} // namespace

bool expandFunction(Site& site, const Node& node) {
    static const std::map<std::string_view, bool (*)(Site&, const Node&)> ownForms = {
        {"Attention", expandAttention},
        {"Bernoulli", refuseBody},
        {"Celu", expandCelu},
        {"Clip", expandClip},
        {"DynamicQuantizeLinear", refuseBody},
        {"Gelu", expandGelu},
        {"GroupNormalization", withWideSums<expandGroupNorm>},
        {"HardSwish", hardSwishByHardSigmoid},
        {"LayerNormalization", withWideSums<expandLayerNorm>},
        {"LogSoftmax", withWideSums<byOnnxBody>},
        {"MeanVarianceNormalization", withWideSums<expandMeanVarianceNorm>},
        {"NegativeLogLikelihoodLoss", withWideSums<byOnnxBody>},
        {"RMSNormalization", withWideSums<byBodyOfFloats>},
        {"Range", refuseBody},
        {"ReduceL2", withWideSums<byBodyOfFloats>},
        {"ReduceLogSum", withWideSums<byOnnxBody>},
        {"ReduceLogSumExp", withWideSums<expandLogSumExp>},
        {"Softmax", withWideSums<byOnnxBody>},
        {"SoftmaxCrossEntropyLoss", withWideSums<byOnnxBody>},
        {"Softplus", expandSoftplus},
        {"Softsign", expandSoftsign}};
    const auto own = ownForms.find(node.op);
    return own == ownForms.end() ? byOnnxBody(site, node) : own->second(site, node);
}

Rules expansionRules() {
    return {{.id = "store-constant",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "A constant result as a weight, even if the file grows"),
             .forms = {storeResult}},
            {.id = "function-body",
             .summary = QT_TRANSLATE_NOOP("opscope::Text", "An operator as the body by which ONNX defines it"),
             .forms = {expandFunction}}};
}

} // namespace opscope::rewrite
