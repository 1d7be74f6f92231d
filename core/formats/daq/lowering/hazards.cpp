#include "formats/daq/lowering/hazards.h"

#include "formats/daq/lowering/value_bounds.h"
#include "ir/traversal.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace opscope::convert {
namespace {

using Names = std::set<std::string_view>;

/// The reciprocal of a divisor above this is far from overflowing.
constexpr float smallestSafeDivisor = 0x1p-100F;
constexpr float largestOrdinaryFactor = 0x1p40F;

template <typename Holds>
bool hasNumber(const Graph& graph, ValueId id, Holds holds) {
    return std::ranges::any_of(knownNumbers(graph, id), holds);
}

bool isComputed(const Graph& graph, ValueId id) {
    return id != noId && !graph.values[id].constant;
}

bool makesInfinity(const Graph& graph, const Node& node, const LowerBounds& bounds) {
    const auto mayBeZero = [&](ValueId id) {
        return isComputed(graph, id) ? bounds.of(id) <= 0 : hasNumber(graph, id, std::logical_not());
    };
    if (node.is("Div"))
        return mayBeZero(node.input(1));
    if (node.is("Log") || node.is("Reciprocal") || node.is("ReduceLogSum"))
        return mayBeZero(node.input(0));
    if (node.is("Pow"))
        return isComputed(graph, node.input(1)) ||
               (hasNumber(graph, node.input(1), [](float number) { return number < 0; }) && mayBeZero(node.input(0)));
    const float* filler = node.is("Pad") ? node.find<float>("value") : nullptr;
    return node.is("Exp") || (filler && std::isinf(*filler));
}

/// Its result is bounded, or it mixes elements so that the model itself has no use for an infinite one.
bool endsInfinity(const Node& node) {
    // clang-format off
    static const Names operators = {
        "Attention", "Conv", "ConvTranspose", "Erf", "Gemm", "GroupNormalization", "HardSigmoid",
        "InstanceNormalization", "LayerNormalization", "MatMul", "QuantizeLinear", "Sigmoid", "Softmax", "Tanh"};
    // clang-format on
    return operators.contains(node.op);
}

void markInfinities(const Graph& graph, const LowerBounds& bounds, std::vector<Hazards>& hazards) {
    std::vector<InfinitySource> sources(graph.values.size(), InfinitySource::None);
    for (const ValueId input : graph.inputs) {
        if (isComputed(graph, input))
            sources[input] = InfinitySource::Input;
    }
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (isFolded(graph, node))
            continue;
        // The bounds of a Clip do not reach its result, and the weights of a product are not worth reading.
        const bool ends = endsInfinity(node);
        const bool passesConstants = !ends && !node.is("Clip");
        InfinitySource source = makesInfinity(graph, node, bounds) ? InfinitySource::Model : InfinitySource::None;
        forEachRead(node, [&](ValueId input) {
            const bool holdsOne =
                passesConstants && hasNumber(graph, input, [](float number) { return std::isinf(number); });
            source = std::max(source, holdsOne ? InfinitySource::Model : sources[input]);
        });
        hazards[id].infinity = source;
        for (const ValueId output : node.outputs) {
            if (output != noId)
                sources[output] = ends ? InfinitySource::None : source;
        }
    }
}

void markExtremes(const Graph& graph, const LowerBounds& bounds, std::vector<Hazards>& hazards) {
    const auto isExtreme = [](float number) {
        return number != 0 &&
               !(std::abs(number) < largestOrdinaryFactor && std::abs(number) > 1 / largestOrdinaryFactor);
    };
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        if (!node.is("Mul") && !node.is("Div"))
            continue;
        const ValueId second = node.input(1);
        hazards[id].hasExtremeFactor = hasNumber(graph, node.input(0), isExtreme) ||
                                       hasNumber(graph, second, isExtreme) ||
                                       (node.is("Div") && hasNumber(graph, second, std::logical_not()));
        hazards[id].hasTinyDivisor =
            node.is("Div") && isComputed(graph, second) && bounds.of(second) < smallestSafeDivisor;
    }
}

void markShownRounding(const Graph& graph, std::vector<Hazards>& hazards) {
    std::vector<bool> isShown(graph.values.size());
    for (size_t id = graph.nodes.size(); id-- > 0;) {
        const Node& node = graph.nodes[id];
        hazards[id].showsRounding =
            std::ranges::any_of(node.outputs, [&](ValueId output) { return output != noId && isShown[output]; });
        if ((hazards[id].showsRounding && isExactOperator(node)) || roundsToWhole(node))
            forEachRead(node, [&](ValueId input) { isShown[input] = true; });
    }
}

} // namespace

bool roundsToWhole(const Node& node) {
    return node.is("Floor") || node.is("Ceil");
}

bool isExactOperator(const Node& node) {
    // clang-format off
    static const Names operators = {
        "Abs", "Add", "Cast", "CastLike", "Ceil", "Clip", "Concat", "DepthToSpace", "DequantizeLinear", "Div",
        "Dropout", "Expand", "Flatten", "Floor", "Gather", "GlobalMaxPool", "Identity", "LeakyRelu", "Max", "MaxPool",
        "Min", "Mul", "Neg", "PRelu", "Pad", "ReduceMax", "ReduceMin", "Relu", "Reshape", "Slice", "SpaceToDepth",
        "Split", "Squeeze", "Sub", "Sum", "Tile", "Transpose", "Unsqueeze"};
    // clang-format on
    if (node.is("Resize") || node.is("Upsample")) {
        const auto* mode = node.find<std::string>("mode");
        return !mode || *mode == "nearest";
    }
    return node.domain.empty() && operators.contains(node.op);
}

std::vector<Hazards> findHazards(const Graph& graph) {
    std::vector<Hazards> hazards(graph.nodes.size());
    const LowerBounds bounds(graph);
    markInfinities(graph, bounds, hazards);
    markExtremes(graph, bounds, hazards);
    markShownRounding(graph, hazards);
    return hazards;
}

} // namespace opscope::convert
