#include "formats/daq/lowering/lowering_context.h"

#include "formats/daq/lowering/arrange.h"
#include "ir/tensor_moves.h"

#include <algorithm>
#include <cmath>

namespace opscope::convert {
namespace {

/// The grid that a constant was dequantized from, even if it was reshaped or transposed since.
std::optional<QuantParams> quantParamsOfConstant(const Graph& graph, ValueId id) {
    while (id != noId && graph.values[id].producer != noId) {
        const Node& producer = graph.nodes[graph.values[id].producer];
        if (producer.is("DequantizeLinear"))
            return quantParamsOf(graph, producer);
        const auto keepers = {"Identity", "Reshape", "Transpose", "Squeeze", "Unsqueeze", "Flatten"};
        id = std::ranges::any_of(keepers, [&](const char* op) { return producer.is(op); }) ? producer.input(0) : noId;
    }
    return std::nullopt;
}

} // namespace

bool isEmpty(const Value& value) {
    return value.type.shape && std::ranges::find(*value.type.shape, 0, &Dim::size) != value.type.shape->end();
}

Refusal unknownShapeRefusal() {
    return Refusal(
        "shape-unknown", Text::tr("A shape that it needs is not known before the model runs."),
        {Text::tr("Give the inputs fixed shapes (%1), or cut the model where shapes begin to depend on data."),
         {Means::Shape}},
        Status::Unknown);
}

Dims requireDims(const Value& value) {
    if (value.type.other)
        throw Refusal("not-a-tensor", fill(Text::tr("It works on a `%1`; daq has only tensors."), value.type.text()),
                      cutRemedy());
    const std::optional<Dims> dims = value.constant ? value.constant->dims() : value.type.dims();
    if (!dims)
        throw unknownShapeRefusal();
    if (elementCount(*dims) == 0)
        throw Refusal("empty-tensor", fill(Text::tr("It works on an empty tensor, of shape %1; daq has none."), *dims),
                      {Text::tr("A size of 0 in an input usually means that it is open: give the shape (%1). Otherwise "
                                "remove the empty branch from the model."),
                       {Means::Shape}});
    requireSize(*dims);
    return *dims;
}

View viewOf(DaqProgramBuilder& builder, const Graph& graph, ValueId id, Views& views) {
    const Value& value = graph.values[id];
    const Dims dims = requireDims(value);
    if (value.constant)
        return constantView(builder, asFloat32(*value.constant),
                            builder.isQuantized() ? quantParamsOfConstant(graph, id) : std::nullopt);
    if (!views[id])
        views[id] = inputView(builder, dims, dims.size() == 4);
    return *views[id];
}

View LoweringContext::input(size_t index) const {
    const ElementType type = inputValue(index).type.element;
    if (isFloating(type) && type != ElementType::Float32)
        refuseType(type);
    if (type != ElementType::Float32 && type != ElementType::Undefined)
        refuseType(type, castRemedy());
    return inputOfAnyType(index);
}

View LoweringContext::inputOfAnyType(size_t index) const {
    inputValue(index);
    return viewOf(builder, graph, node.inputs[index], m_views);
}

float LoweringContext::normOrder() const {
    const float* real = node.find<float>("p");
    const float order = real ? *real : static_cast<float>(node.intOr("p", 2));
    if (!(order > 0))
        refuseSetting("p", toText(order), Text::tr("it must be positive."));
    return order;
}

const Value& LoweringContext::outputValue(size_t index) const {
    if (node.output(index) == noId)
        throw Refusal({"output-missing", index + 1}, fill(Text::tr("Its output %1 is missing."), index + 1));
    return graph.values[node.outputs[index]];
}

void LoweringContext::set(View result, size_t index) {
    if (node.output(index) == noId)
        return;
    if (const Dims inferred = outputDims(index); result.dims != inferred)
        throw Refusal("result-shape-differs",
                      fill(Text::tr("Its settings give a result of shape %1, but the model has %2 there."), result.dims,
                           inferred));
    if (result.constant && result.recipeSteps >= maxRecipeSteps)
        layoutOf(result);
    m_views[node.outputs[index]] = std::move(result);
}

void LoweringContext::setView(View result) {
    result.maker = builder.owner();
    set(std::move(result));
}

void refuseSetting(const char* name, const QString& value, const QString& limit, const Remedy& remedy) {
    const bool isWord = !value.isEmpty() && value.front().isLetter();
    throw Refusal(isWord ? Cause("setting-not-supported", name, value) : Cause("setting-not-supported", name),
                  fill(Text::tr("`%1` is `%2`; %3"), name, value, limit), remedy);
}

void refuseForInput(const char* name, const QString& value, const View& input) {
    refuseSetting(name, value, fill(Text::tr("that does not fit an input of shape %1."), input.dims));
}

void refuseType(ElementType type, const Remedy& remedy) {
    throw Refusal({"type-not-supported", elementName(type)},
                  fill(Text::tr("It works on `%1`; daq computes in float32."), elementName(type)), remedy);
}

std::optional<QuantParams> quantParamsOf(const Graph& graph, const Node& node) {
    const ValueId stored = node.is("QuantizeLinear") ? node.output(0) : node.input(0);
    const auto numberIn = [&](ValueId id) {
        const std::optional<Tensor>& data = graph.values[id].constant;
        return data && data->count() == 1 ? data->floats()[0] : NAN;
    };
    if (stored == noId || node.input(1) == noId)
        return std::nullopt;
    const ElementType type = graph.values[stored].type.element;
    const float scale = numberIn(node.inputs[1]);
    // int8 is uint8 with every stored value, and the zero point, 128 higher.
    const float zeroPoint =
        (node.input(2) == noId ? 0 : numberIn(node.inputs[2])) + (type == ElementType::Int8 ? 128.0F : 0.0F);
    const bool fits = std::isnormal(scale) && scale > 0 && zeroPoint >= 0 && zeroPoint <= 255; // Q2
    if (!fits || (type != ElementType::UInt8 && type != ElementType::Int8))
        return std::nullopt;
    return QuantParams{scale, static_cast<int32_t>(zeroPoint)};
}

} // namespace opscope::convert
