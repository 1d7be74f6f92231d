#include "formats/tensorflow/translation/translation_context.h"

#include "edit/shaping.h"
#include "formats/mapped.h"
#include "ops/limits.h"

#include <algorithm>

namespace opscope::tf {
namespace {

QString shapeRemedy() {
    return Text::tr("Give the sizes of the model's inputs, or start the model after what hides them.");
}

} // namespace

TranslationContext::TranslationContext(TranslatedGraph& into, const Node& source, Values inputs, const Origin& origin)
    : Attributes(source),
      GraphBuilder(into.graph, {.opset = into.opset, .spelling = translationOpset, .inferrer = &into.inferrer}),
      translated(into), node(source), m_inputs(std::move(inputs)) {
    workFor(node.name, origin);
}

ValueId TranslationContext::input(size_t index) const {
    if (index >= m_inputs.size())
        throw Refusal("input-count-differs",
                      fill(Text::tr("It has %1 inputs, but needs at least %2."), m_inputs.size(), index + 1));
    return m_inputs[index];
}

const Node* TranslationContext::producer(ValueId value, std::string_view op) const {
    const NodeId id = graph().values[value].producer;
    return id != noId && graph().nodes[id].is(op) ? &graph().nodes[id] : nullptr;
}

ElementType TranslationContext::elementOrT(ValueId value) const {
    const ElementType inferred = graph().values[value].type.element;
    return inferred == ElementType::Undefined ? dataType("T").element : inferred;
}

std::optional<int64_t> TranslationContext::rankIfKnown(ValueId value) const {
    const auto& dims = graph().values[value].type.shape;
    return dims ? std::optional(std::ssize(*dims)) : std::nullopt;
}

int64_t TranslationContext::rank(ValueId value) const {
    if (const std::optional<int64_t> known = rankIfKnown(value))
        return *known;
    refuseForShape(value);
}

std::optional<int64_t> TranslationContext::sizeIfKnown(ValueId value, int64_t axis) const {
    if (!rankIfKnown(value))
        return std::nullopt;
    const Dim& dim = (*graph().values[value].type.shape)[axisOf(value, axis)];
    return dim.isKnown() ? std::optional(dim.size) : std::nullopt;
}

int64_t TranslationContext::size(ValueId value, int64_t axis) const {
    if (const std::optional<int64_t> known = sizeIfKnown(value, axis))
        return *known;
    refuseForShape(value);
}

int64_t TranslationContext::axisOf(ValueId value, int64_t axis) const {
    if (axis >= 0 && !rankIfKnown(value))
        return axis;
    const int64_t count = rank(value);
    if (axis < -count || axis >= count)
        throw Refusal("axis-out-of-range",
                      fill(Text::tr("It needs axis `%1` of an input that has %2 dimensions."), axis, count));
    return axis < 0 ? axis + count : axis;
}

Dims TranslationContext::numbers(ValueId value, std::optional<int64_t> count) const {
    const Value& held = graph().values[value];
    if (!held.constant && translated.fromUnknown.contains(value))
        throw Refusal("value-unknown",
                      fill(Text::tr("Its translation needs `%1`, which depends on what is not known."), held.name),
                      shapeRemedy(), Status::Unknown);
    if (!held.constant)
        throw Refusal("not-constant", fill(Text::tr("It is translated only if `%1` is a constant."), held.name));
    if (held.constant->count() != count.value_or(std::min(held.constant->count(), maxLoadedElements)))
        throw Refusal("element-count-differs", fill(Text::tr("`%1` has %2 elements, which is not as many as it takes."),
                                                    held.name, held.constant->count()));
    Dims all = held.constant->ints();
    // Sums and differences of them then cannot overflow, and no tensor is large enough to tell.
    constexpr int64_t bound = int64_t{1} << 40;
    for (int64_t& each : all)
        each = std::clamp(each, -bound, bound);
    return all;
}

std::vector<double> TranslationContext::realsIfKnown(ValueId value) const {
    const std::optional<Tensor>& held = graph().values[value].constant;
    return held && held->isInMemory() && held->isSmall() && elementBits(held->type()) > 0 ? held->doubles()
                                                                                          : std::vector<double>();
}

bool TranslationContext::keeps(const Node& added) {
    if (!GraphBuilder::keeps(added))
        return false;
    if (added.is("Shape") ||
        std::ranges::any_of(added.inputs, [this](ValueId input) { return translated.fromUnknown.contains(input); }))
        translated.fromUnknown.insert(added.outputs.begin(), added.outputs.end());
    return true;
}

ValueId TranslationContext::scalar(float number, ValueId like) {
    return cast(float32(number), elementOrT(like));
}

Values TranslationContext::standIn(const std::vector<ValueType>& outputTypes) {
    Values outputs =
        mapped(outputTypes, [&](const ValueType& type) { return translated.graph.addValue({node.name, type}); });
    translated.fromUnknown.insert(outputs.begin(), outputs.end());
    translated.graph.addNode({.name = node.name,
                              .op = node.op,
                              .domain = node.domain,
                              .opset = 1,
                              .inputs = m_inputs,
                              .outputs = outputs,
                              .origin = origin()});
    return outputs;
}

ValueId TranslationContext::cast(ValueId value, ElementType type) {
    if (type == ElementType::Undefined)
        throw Refusal("not-a-tensor", Text::tr("It works on handles, which ONNX does not have."));
    return rewrite::cast(*this, value, type);
}

ValueId TranslationContext::asList(ValueId value) {
    const ValueId wide = cast(value, ElementType::Int64);
    return rankIfKnown(wide) == 0 ? reshape(wide, {1}) : wide;
}

ValueId TranslationContext::slice(ValueId value, int64_t axis, int64_t start, int64_t end, int64_t step) {
    return add("Slice", {value, integers({start}), integers({end}), integers({axis}), integers({step})});
}

ValueId TranslationContext::filled(ValueId shape, ValueId value) {
    if (!isConstant(value))
        return add("Expand", {value, shape});
    const Tensor one = constant(value).reshaped({1}).loaded();
    return add("ConstantOfShape", {shape}, {{"value", one}});
}

void TranslationContext::refuseForShape(ValueId value) const {
    throw Refusal(
        "shape-unknown",
        fill(Text::tr("Its translation needs the shape of `%1`, which is not known."), graph().values[value].name),
        shapeRemedy(), Status::Unknown);
}

} // namespace opscope::tf
