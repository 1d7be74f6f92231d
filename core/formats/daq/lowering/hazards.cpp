#include "formats/daq/lowering/hazards.h"

#include "ir/traversal.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace opscope::convert {
namespace {

using OperatorNames = std::set<std::string_view>;

/// The reciprocal of a divisor above this is far from overflowing.
constexpr float smallestSafeDivisor = 0x1p-100F;
constexpr float largestOrdinaryFactor = 0x1p40F;
constexpr float unbounded = -std::numeric_limits<float>::infinity();

bool isComputed(const Graph& graph, ValueId id) {
    return id != noId && !graph.values[id].constant;
}

/// The elements of a float32 constant that is in memory, a repeated one only once. Empty for any other value.
std::vector<float> knownNumbers(const Graph& graph, ValueId id) {
    if (id == noId)
        return {};
    const std::optional<Tensor>& data = graph.values[id].constant;
    if (!data || data->type() != ElementType::Float32)
        return {};
    if (const std::optional<Tensor> repeated = data->splatValue())
        return repeated->floats();
    return data->isInMemory() ? data->floats() : std::vector<float>();
}

/// Follows the patterns with which models keep a divisor away from zero, such as `sqrt(mean(x * x) + epsilon)`.
class LowerBounds {
public:
    /// The graph is sorted, and must outlive this.
    explicit LowerBounds(const Graph& graph) : m_graph(graph), m_bounds(graph.values.size(), unbounded) {
        for (const Node& node : graph.nodes) {
            if (node.domain.empty() && isComputed(graph, node.output(0)))
                m_bounds[node.outputs[0]] = std::fmax(ofResult(node), unbounded); // Which takes a NaN for no bound.
        }
    }

    /// No element of the value is below this. Minus infinity if nothing is known.
    float of(ValueId id) const {
        if (const std::vector<float> numbers = knownNumbers(m_graph, id); !numbers.empty())
            return std::ranges::min(numbers);
        return id == noId ? unbounded : m_bounds[id];
    }

private:
    float ofPower(const Node& node) const {
        const std::vector<float> exponents = knownNumbers(m_graph, node.input(1));
        if (exponents.size() != 1 || !(exponents[0] > 0))
            return unbounded;
        if (const float base = of(node.input(0)); base >= 0)
            return std::pow(base, exponents[0]);
        return std::fmod(exponents[0], 2.0F) == 0 ? 0 : unbounded;
    }

    float ofResult(const Node& node) const {
        static const OperatorNames neverNegative = {"Abs",  "Exp",     "ReduceL1", "ReduceL2", "ReduceSumSquare",
                                                    "Relu", "Sigmoid", "Softmax",  "Softplus"};
        static const OperatorNames neverLower = {"Expand",    "Flatten",    "GlobalAveragePool", "Identity",
                                                 "ReduceMax", "ReduceMean", "ReduceSum",         "Reshape",
                                                 "Squeeze",   "Transpose",  "Unsqueeze"};
        if (neverNegative.contains(node.op))
            return 0;
        if (neverLower.contains(node.op))
            return of(node.input(0)) >= 0 ? of(node.input(0)) : unbounded;
        if (node.is("Sqrt"))
            return std::sqrt(std::max(of(node.input(0)), 0.0F));
        if (node.is("Pow"))
            return ofPower(node);
        if (node.is("Add"))
            return of(node.input(0)) + of(node.input(1));
        if (node.is("Max"))
            return std::max(of(node.input(0)), of(node.input(1)));
        if (node.is("Mul") && node.input(0) == node.input(1))
            return 0;
        if (node.is("Clip")) {
            const float* given = node.find<float>("min");
            const float* top = node.find<float>("max");
            const float low = std::max(of(node.input(0)), given ? *given : of(node.input(1)));
            return top ? std::min(low, *top) : (node.input(2) == noId ? low : std::min(low, of(node.input(2))));
        }
        return unbounded;
    }

    const Graph& m_graph;
    std::vector<float> m_bounds; ///< By computed value.
};

template <typename Holds>
bool hasNumber(const Graph& graph, ValueId id, Holds holds) {
    return std::ranges::any_of(knownNumbers(graph, id), holds);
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
    static const OperatorNames operators = {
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
        setForOutputs(node, sources, ends ? InfinitySource::None : source);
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
    static const OperatorNames operators = {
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
