#include "formats/daq/lowering/value_bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace opscope::convert {
namespace {

using Names = std::set<std::string_view>;

constexpr float unbounded = -std::numeric_limits<float>::infinity();

} // namespace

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

LowerBounds::LowerBounds(const Graph& graph) : m_graph(graph), m_bounds(graph.values.size(), unbounded) {
    for (const Node& node : graph.nodes) {
        if (const ValueId result = node.output(0);
            node.domain.empty() && result != noId && !graph.values[result].constant)
            m_bounds[result] = std::fmax(ofResult(node), unbounded); // Which takes a NaN for no bound.
    }
}

float LowerBounds::of(ValueId id) const {
    if (const std::vector<float> numbers = knownNumbers(m_graph, id); !numbers.empty())
        return std::ranges::min(numbers);
    return id == noId ? unbounded : m_bounds[id];
}

float LowerBounds::ofPower(const Node& node) const {
    const std::vector<float> exponents = knownNumbers(m_graph, node.input(1));
    if (exponents.size() != 1 || !(exponents[0] > 0))
        return unbounded;
    if (const float base = of(node.input(0)); base >= 0)
        return std::pow(base, exponents[0]);
    return std::fmod(exponents[0], 2.0F) == 0 ? 0 : unbounded;
}

float LowerBounds::ofResult(const Node& node) const {
    static const Names neverNegative = {"Abs",  "Exp",     "ReduceL1", "ReduceL2", "ReduceSumSquare",
                                        "Relu", "Sigmoid", "Softmax",  "Softplus"};
    static const Names neverLower = {"Expand",    "Flatten",    "GlobalAveragePool", "Identity",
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

} // namespace opscope::convert
