#include "formats/tensorflow/translation/dropout.h"

#include "formats/tensorflow/translation/operators.h"
#include "formats/tensorflow/translation/stand_ins.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope::tf {
namespace {

using Noise = TranslatedGraph::Noise;

/// TensorFlow fills the fraction of a number from 1 to 2 with random bits, and takes 1 off.
double greatestNoise(ElementType type) {
    const int fractionBits = type == ElementType::Float64    ? 52
                             : type == ElementType::Float16  ? 10
                             : type == ElementType::BFloat16 ? 7
                                                             : 23;
    return 1 - std::ldexp(1.0, -fractionBits);
}

/// Whether the result for any noise lies between those for its bounds.
bool isMonotonic(const TranslationContext& call) {
    static const std::set<std::string_view> ops = {"Add",          "AddV2",   "Sub",  "Mul",      "Floor",
                                                   "GreaterEqual", "Greater", "Less", "LessEqual"};
    return ops.contains(call.node.op) || (call.node.op == "Cast" && isFloating(call.dataType("DstT").element));
}

/// Whether the noise is one number throughout, and which.
std::optional<double> onlyValueOf(const TranslationContext& call, const Noise& noise) {
    const std::vector<double> bounds = call.realsIfKnown(noise.bounds);
    return bounds.size() == 2 && bounds[0] == bounds[1] && std::isfinite(bounds[0]) ? std::optional(bounds[0])
                                                                                    : std::nullopt;
}

/// Whether broadcasting `x` against the noise leaves its shape as it is.
bool covers(const TranslationContext& call, ValueId x, const Noise& noise) {
    ValueId shape = noise.shape;
    while (const Node* cast = call.producer(shape, "Cast"))
        shape = cast->inputs[0];
    if (const Node* measure = call.producer(shape, "Shape"))
        return measure->inputs[0] == x;
    const std::optional<Dims> own = call.graph().values[x].type.dims();
    const std::optional<Dims> drawn = call.graph().values[noise.drawn].type.dims();
    return own && drawn && broadcastDims(*own, *drawn) == own;
}

/// The input that a mask lets through whole, or noId.
ValueId unmasked(const TranslationContext& call, size_t place, const Noise& mask) {
    if (onlyValueOf(call, mask) != 1)
        return noId;
    const bool selects = call.node.op.starts_with("Select") && place == 0 &&
                         (call.node.op == "Select" || call.rankIfKnown(call.input(2)) == 0);
    const ValueId kept = selects ? call.input(1) : call.node.op == "Mul" ? call.input(1 - place) : noId;
    return kept != noId && covers(call, kept, mask) ? kept : noId;
}

/// `NAME=1` or `NAME=0` for the model's input from which a rate, or a chance to keep, is computed. Empty if none is.
QString settingThatKeepsAll(const TranslationContext& call, ValueId value, bool isRate) {
    constexpr int maxSteps = 8;
    const Graph& graph = call.graph();
    for (int step = 0; step < maxSteps && graph.values[value].producer != noId; ++step) {
        const Node& node = graph.nodes[graph.values[value].producer];
        const bool isComplement = node.is("Sub") && call.realsIfKnown(node.inputs[0]) == std::vector{1.0};
        if (!isComplement && !node.is("Cast"))
            return {};
        value = node.inputs.back();
        isRate = isRate != isComplement;
    }
    if (graph.values[value].producer != noId || call.isConstant(value))
        return {};
    return optionName(graph.values[value]) + (isRate ? "=0" : "=1");
}

void noteRemedy(TranslationContext& call, size_t place, const Noise& noise) {
    const bool isRate = call.node.op.starts_with("Greater") && place == 0;
    if (!isRate && !call.node.op.starts_with("Add"))
        return;
    if (const QString setting = settingThatKeepsAll(call, call.input(1 - place), isRate); !setting.isEmpty())
        call.translated.noiseRemedies[noise.drawn] = {
            Text::tr("If it is dropout, turn it off with %1."), {Means::Value}, setting};
}

} // namespace

bool isUniformNoise(const Node& node) {
    return node.op == "RandomUniform" || node.op == "StatelessRandomUniform" || node.op == "StatelessRandomUniformV2";
}

ValueId addNoise(TranslationContext& call) {
    const ElementType type = call.dataType("dtype").element;
    const ValueId shape = call.asList(call.input(0));
    const std::array ends = {0.0, greatestNoise(type)};
    const ValueId bounds =
        call.cast(call.store(Tensor::fromBytes(ElementType::Float64, {2},
                                               Bytes(reinterpret_cast<const char*>(ends.data()), sizeof(ends)))),
                  type);
    const ValueId like = call.filled(shape, call.scalar(0, bounds));
    const ValueId drawn = call.standIn({call.type(like)})[0];
    call.translated.noises.emplace(drawn, Noise{drawn, shape, bounds});
    return drawn;
}

ValueId withoutNoise(TranslationContext& call, ValueId translated) {
    std::unordered_map<ValueId, Noise>& noises = call.translated.noises;
    Values inputs = call.inputs();
    const size_t place = std::ranges::find_if(inputs, [&](ValueId id) { return noises.contains(id); }) - inputs.begin();
    if (place >= std::min<size_t>(inputs.size(), 2))
        return translated;
    Noise noise = noises.at(inputs[place]);
    if (const ValueId kept = unmasked(call, place, noise); kept != noId)
        return kept;
    if (!isMonotonic(call) || inputs.size() > 2)
        return translated;
    if (inputs.size() == 2 && (!call.isConstant(inputs[1 - place]) || call.rank(inputs[1 - place]) != 0)) {
        noteRemedy(call, place, noise);
        return translated;
    }
    inputs[place] = noise.bounds;
    TranslationContext onBounds = call.withInputs(std::move(inputs));
    noise.bounds = (*findOperator(call.node.op))(onBounds)[0];
    if (onlyValueOf(call, noise))
        translated = call.filled(noise.shape, call.reshape(call.slice(noise.bounds, 0, 0, 1), {}));
    noises.emplace(translated, noise);
    return translated;
}

} // namespace opscope::tf
