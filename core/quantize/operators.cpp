#include "quantize/operators.h"

#include "edit/editing.h"
#include "edit/shaping.h"
#include "ir/traversal.h"
#include "run/compare/sloped_part.h"

#include <cmath>

namespace opscope::quantize {
namespace {

using rewrite::isOneOf;

constexpr Range noBounds = {-HUGE_VALF, HUGE_VALF};

const Tensor* constantAt(const Graph& graph, const Node& node, size_t place) {
    const ValueId input = node.input(place);
    return input != noId && graph.values[input].constant ? &*graph.values[input].constant : nullptr;
}

/// Nothing if the input is computed or has several elements.
std::optional<float> numberAt(const Graph& graph, const Node& node, size_t place, float ifOmitted) {
    if (node.input(place) == noId)
        return ifOmitted;
    const Tensor* constant = constantAt(graph, node, place);
    return constant && constant->count() == 1 ? std::optional(constant->floats()[0]) : std::nullopt;
}

bool movesElements(const Node& node) {
    return isOneOf(node, rewrite::movingOperators) ||
           isOneOf(node, {"GatherND", "GlobalMaxPool", "Identity", "MaxPool", "Pad", "ReduceMax", "ReduceMin", "Resize",
                          "Split"});
}

Role roleOfOperator(const Graph& graph, const Node& node) {
    if (node.is("Pad") && numberAt(graph, node, 2, node.floatOr("value", 0)) != 0.0F)
        return Role::None;
    if (node.is("Resize") && node.floatOr("extrapolation_value", 0) != 0)
        return Role::None;
    if (movesElements(node))
        return Role::Moves;
    if (weightAxisOf(graph, node) || clampOf(graph, node) || (node.is("Gemm") && node.input(2) == noId))
        return Role::Computes;
    if (isNormalization(node)) {
        const bool isStored = constantAt(graph, node, 1) && (node.input(2) == noId || constantAt(graph, node, 2));
        return isStored ? Role::Computes : Role::None;
    }
    if (node.is("Div"))
        return constantAt(graph, node, 1) ? Role::Computes : Role::Delicate;
    if (isOneOf(node, {"Exp", "Log", "LogSoftmax", "LpNormalization", "Pow", "Reciprocal", "ReduceL2", "Sqrt"}))
        return Role::Delicate;
    const bool computes =
        isOneOf(node, {"Abs", "Add", "AveragePool", "Concat", "Einsum", "Elu", "Erf", "Gelu", "GlobalAveragePool"}) ||
        isOneOf(node,
                {"HardSigmoid", "HardSwish", "LRN", "LeakyRelu", "MatMul", "Max", "Min", "Mul", "Neg", "PRelu"}) ||
        isOneOf(node, {"ReduceMean", "ReduceSum", "Sigmoid", "Softmax", "Softplus", "Sub", "Sum", "Swish", "Tanh"});
    return computes ? Role::Computes : Role::None;
}

Range boundsOfResult(const Graph& graph, const Node& node, const std::vector<Range>& bounds) {
    const auto isPositive = [&](ValueId input) { return input != noId && bounds[input].lowest >= 0; };
    if (const std::optional<Range> clamp = clampOf(graph, node))
        return *clamp;
    if (const auto grid = node.is("DequantizeLinear") ? gridOfQuantizer(graph, node) : std::nullopt)
        return rangeOf(grid->second, grid->first);
    if (isOneOf(node, {"HardSigmoid", "Sigmoid", "Softmax"}))
        return {0, 1};
    if (node.is("Tanh"))
        return {-1, 1};
    if (isOneOf(node, {"Abs", "Exp", "Softplus", "Sqrt"}) ||
        (isOneOf(node, {"Add", "Concat", "Mul", "Sum"}) && std::ranges::all_of(node.inputs, isPositive)))
        return {0, HUGE_VALF};
    const bool averages = isOneOf(node, {"AveragePool", "GlobalAveragePool", "ReduceMean"});
    return averages || roleOf(graph, node) == Role::Moves ? hull(bounds[node.input(0)], {}) : noBounds;
}

bool isFloatValue(const Graph& graph, ValueId value) {
    return value != noId && isFloating(graph.values[value].type.element);
}

/// Marks the nodes that compute with sizes, as far as the first that brings them together with data.
void markCounting(const Graph& graph, std::vector<bool>& isExact) {
    std::vector<bool> isCount(graph.values.size());
    for (size_t id = 0; id < graph.nodes.size(); ++id) {
        const Node& node = graph.nodes[id];
        const size_t carriers = movesElements(node) ? 1 : node.is("ConstantOfShape") ? 0 : node.inputs.size();
        bool readsCount = false;
        bool readsData = false;
        for (size_t place = 0; place < carriers; ++place) {
            if (const ValueId input = node.input(place); input != noId && !graph.values[input].constant) {
                (isCount[input] ? readsCount : readsData) = true;
                isExact[id] = isExact[id] || (isCount[input] && isFloatValue(graph, input));
            }
        }
        const bool counts = isOneOf(node, {"Shape", "Size"}) || (readsCount && !readsData);
        isExact[id] = isExact[id] || counts;
        for (const ValueId output : node.outputs) {
            if (output != noId)
                isCount[output] = counts;
        }
    }
}

/// Marks the plain arithmetic whose results only become integers or settings.
void markIndexing(const Graph& graph, std::vector<bool>& isExact) {
    std::vector<bool> isData(graph.values.size());
    for (const ValueId output : graph.outputs)
        isData[output] = true;
    for (size_t id = graph.nodes.size(); id-- > 0;) {
        const Node& node = graph.nodes[id];
        const bool givesData =
            std::ranges::any_of(node.outputs, [&](ValueId each) { return each != noId && isData[each]; });
        const bool isPlain = movesElements(node) || isOneOf(node, {"Add", "Cast", "Ceil", "Clip", "Concat", "Div",
                                                                   "Floor", "Max", "Min", "Mul", "Round", "Sub"});
        const bool givesIndices = isOneOf(node, {"Cast", "Range"}) && !isFloatValue(graph, node.output(0));
        isExact[id] = isExact[id] || givesIndices || (isPlain && !givesData);
        if (givesIndices || (isPlain && !givesData))
            continue;
        for (size_t place = 0; place < (movesElements(node) ? 1 : node.inputs.size()); ++place) {
            if (node.input(place) != noId)
                isData[node.input(place)] = true;
        }
        for (const ValueId captured : node.captures)
            isData[captured] = true;
    }
}

} // namespace

Role roleOf(const Graph& graph, const Node& node) {
    const auto isReal = [&](ValueId value) {
        return value != noId && graph.values[value].type.element == ElementType::Float32;
    };
    if (!isReal(node.input(0)) || !isReal(node.output(0)))
        return Role::None;
    const size_t results = node.outputs.size() - std::ranges::count(node.outputs, noId);
    const Role role = results == 1 || node.is("Split") ? roleOfOperator(graph, node) : Role::None;
    const auto isRealAt = [&](size_t place) { return isReal(node.input(place)); };
    return role != Role::None && std::ranges::all_of(operandsOf(graph, node), isRealAt) ? role : Role::None;
}

std::vector<size_t> operandsOf(const Graph& graph, const Node& node) {
    size_t count = 1;
    if (isOneOf(node, {"Add", "Concat", "Div", "Einsum", "Max", "Min", "Mul", "PRelu", "Pow", "Sub", "Sum"}))
        count = node.inputs.size();
    else if (isNormalization(node) || (isOneOf(node, {"Gemm", "MatMul"}) && !weightAxisOf(graph, node)))
        count = 2;
    std::vector<size_t> places(count);
    for (size_t place = 0; place < count; ++place)
        places[place] = place;
    return places;
}

std::optional<int64_t> weightAxisOf(const Graph& graph, const Node& node) {
    const Tensor* weights = constantAt(graph, node, 1);
    if (!isOneOf(node, {"Conv", "ConvTranspose", "Gemm", "MatMul"}) || !weights || weights->count() == 0 ||
        weights->dims().size() < 2 || constantAt(graph, node, 0))
        return std::nullopt;
    const Tensor* bias = constantAt(graph, node, 2);
    if (node.input(2) != noId && (!bias || bias->dims().size() != 1))
        return std::nullopt;
    if (node.is("MatMul"))
        return weights->dims().size() == 2 ? std::optional<int64_t>(1) : std::nullopt;
    if (!node.is("Gemm"))
        return node.is("Conv") ? 0 : 1;
    const int64_t axis = node.intOr("transB", 0) != 0 ? 0 : 1;
    const bool isPlain = node.floatOr("alpha", 1) == 1 && node.floatOr("beta", 1) == 1 && node.intOr("transA", 0) == 0;
    return isPlain && (!bias || bias->count() == weights->dims()[axis]) ? std::optional(axis) : std::nullopt;
}

bool isNormalization(const Node& node) {
    return isOneOf(node, {"InstanceNormalization", "LayerNormalization", "RMSNormalization"});
}

std::optional<Range> clampOf(const Graph& graph, const Node& node) {
    const std::optional<Interval> bounds = clampBounds(graph, node);
    return bounds ? std::optional(Range{bounds->first, bounds->second}) : std::nullopt;
}

std::optional<std::pair<GridForm, QuantParams>> gridOfQuantizer(const Graph& graph, const Node& node) {
    if (!isOneOf(node, {"DequantizeLinear", "QuantizeLinear"}) || node.input(0) == noId || node.output(0) == noId)
        return std::nullopt;
    const ElementType type = graph.values[node.is("QuantizeLinear") ? node.output(0) : node.input(0)].type.element;
    const std::optional<float> scale = numberAt(graph, node, 1, 0);
    const std::optional<float> zeroPoint = numberAt(graph, node, 2, 0);
    if (!isInteger(type) || elementBits(type) > 16 || !scale || !(*scale > 0) || !zeroPoint)
        return std::nullopt;
    return std::pair(GridForm{type}, QuantParams{*scale, static_cast<int32_t>(*zeroPoint)});
}

std::vector<Range> boundsOf(const Graph& graph) {
    std::vector<Range> bounds(graph.values.size(), noBounds);
    for (const Node& node : graph.nodes) {
        const Range range = node.input(0) == noId ? noBounds : boundsOfResult(graph, node, bounds);
        for (const ValueId output : node.outputs) {
            if (output != noId)
                bounds[output] = range;
        }
    }
    return bounds;
}

std::vector<bool> exactNodes(const Graph& graph) {
    std::vector<bool> isExact(graph.nodes.size());
    markCounting(graph, isExact);
    markIndexing(graph, isExact);
    return isExact;
}

} // namespace opscope::quantize
