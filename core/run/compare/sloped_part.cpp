#include "run/compare/sloped_part.h"

#include <cmath>

namespace opscope {
namespace {

constexpr Interval everyNumber = {-HUGE_VALF, HUGE_VALF};

/// Beyond these the smooth functions are within 1e-4 of their limits.
constexpr float sigmoidReach = 10;
constexpr float tanhReach = 5;
constexpr float erfReach = 3;
constexpr float geluReach = 4.5F;
constexpr float swishReach = 12;

Interval slopedPartOfFunction(const Graph& graph, const Node& node) {
    if (const std::optional<Interval> clamp = clampBounds(graph, node); clamp && clamp->first <= clamp->second)
        return *clamp;
    if (const float alpha = node.is("HardSigmoid") ? node.floatOr("alpha", 0.2F) : 0; alpha > 0)
        return {-node.floatOr("beta", 0.5F) / alpha, (1 - node.floatOr("beta", 0.5F)) / alpha};
    if (node.is("HardSwish"))
        return {-3, HUGE_VALF};
    if (node.is("Gelu"))
        return {-geluReach, HUGE_VALF};
    const float reach = node.is("Sigmoid") ? sigmoidReach
                        : node.is("Tanh")  ? tanhReach
                        : node.is("Erf")   ? erfReach
                                           : HUGE_VALF;
    return {-reach, reach};
}

/// For a value times a gate of itself, as in a spelt-out swish.
Interval slopedPartOfGated(const Graph& graph, ValueId value, ValueId gate) {
    const NodeId producer = gate == noId ? noId : graph.values[gate].producer;
    if (producer == noId || graph.nodes[producer].input(0) != value)
        return everyNumber;
    const Node& node = graph.nodes[producer];
    return {node.is("Sigmoid")       ? -swishReach
            : node.is("HardSigmoid") ? slopedPartOfFunction(graph, node).first
                                     : -HUGE_VALF,
            HUGE_VALF};
}

} // namespace

std::optional<Interval> clampBounds(const Graph& graph, const Node& node) {
    if (node.is("Relu"))
        return Interval{0, HUGE_VALF};
    if (!node.is("Clip"))
        return std::nullopt;
    const auto boundAt = [&](size_t place, float ifOmitted) -> std::optional<float> {
        if (node.input(place) == noId)
            return ifOmitted;
        const std::optional<Tensor>& constant = graph.values[node.input(place)].constant;
        return constant && constant->count() == 1 ? std::optional(constant->floats()[0]) : std::nullopt;
    };
    const std::optional<float> lowest = boundAt(1, node.floatOr("min", -HUGE_VALF));
    const std::optional<float> highest = boundAt(2, node.floatOr("max", HUGE_VALF));
    return lowest && highest ? std::optional(Interval{*lowest, *highest}) : std::nullopt;
}

Interval slopedPart(const Graph& graph, const Node& node, size_t place) {
    if (node.is("Mul") && node.inputs.size() == 2 && place < 2)
        return slopedPartOfGated(graph, node.input(place), node.input(1 - place));
    return place == 0 ? slopedPartOfFunction(graph, node) : everyNumber;
}

} // namespace opscope
