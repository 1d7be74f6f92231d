#include "ops/evaluate/evaluator.h"

#include "ops/schema/catalogue.h"

#include <algorithm>
#include <cmath>

namespace opscope {
namespace {

const Evaluator* evaluatorOf(const Node& node) {
    static const Evaluators evaluators = [] {
        Evaluators all;
        for (const auto family : {elementwiseEvaluators, generatorEvaluators, indexingEvaluators, movementEvaluators,
                                  quantizationEvaluators, reductionEvaluators})
            all.merge(family());
        return all;
    }();
    const auto found = evaluators.find(node.op);
    if (found == evaluators.end())
        return nullptr;
    // Only a node with a schema has been checked. ONNX Runtime runs its own pair with the standard pair's kernels.
    const bool isContribPair =
        node.domain == "com.microsoft" && (node.op == "QuantizeLinear" || node.op == "DequantizeLinear");
    const bool isKnown = isContribPair ? findSchema(node) != nullptr : node.domain.empty() && findOnnxSchema(node);
    return isKnown ? &found->second : nullptr;
}

/// Stands for an input whose elements are not read.
std::optional<Tensor> placeholder(const Node& node, const ValueType& type) {
    const std::optional<Dims> dims = node.is("CastLike") ? Dims() : type.dims();
    return dims ? std::optional(Tensor::splat(0.0F, *dims)) : std::nullopt;
}

bool isComplete(const ValueType& type) {
    return type.element != ElementType::Undefined && type.dims();
}

/// A Slice may be known to take all of a constant though its bounds are computed, as with a table cut to a long signal.
bool slicesWholeConstant(const Operation& operation, const Types& types) {
    if (!operation.node.is("Slice") || !operation.has(0) || !operation.inputValue(0).constant ||
        types[0].dims() != operation.inputValue(0).constant->dims() || !operation.isKnownOrOmitted(4))
        return false;
    return std::ranges::all_of(operation.integers("steps", 4), [](int64_t step) { return step > 0; });
}

} // namespace

bool readsElements(const Node& node, size_t input) {
    return input == 0 ? !node.is("Shape") && !node.is("Size") && !node.is("EyeLike") : !node.is("CastLike");
}

bool reaches(const Tensor& tensor, double magnitude) {
    return isSmallAndLoaded(tensor) &&
           !std::ranges::all_of(tensor.doubles(), [=](double number) { return std::abs(number) < magnitude; });
}

bool hasNaN(const Tensor& tensor) {
    return isFloating(tensor.type()) && isSmallAndLoaded(tensor) &&
           std::ranges::any_of(tensor.doubles(), [](double number) { return std::isnan(number); });
}

SliceRange shapeAxes(const Node& node, int64_t rank) {
    return sliceRange(rank, node.intOr("start", 0), node.intOr("end", rank), 1);
}

Results evaluate(const Operation& operation, const Types& types) {
    const Node& node = operation.node;
    for (size_t input = 0; input < node.inputs.size(); ++input) {
        if (operation.has(input) && !operation.graph.values[node.inputs[input]].constant && readsElements(node, input))
            return slicesWholeConstant(operation, types) ? Results{*operation.inputValue(0).constant} : Results();
    }
    Evaluation call{{operation.graph, node}, {}, types};
    for (size_t input = 0; input < node.inputs.size(); ++input) {
        if (!operation.has(input))
            call.inputs.emplace_back();
        else if (!call.inputs.emplace_back(readsElements(node, input)
                                               ? operation.graph.values[node.inputs[input]].constant
                                               : placeholder(node, operation.type(input))))
            return {};
    }
    return evaluate(call);
}

Results evaluate(const Evaluation& call) {
    const Evaluator* evaluator = evaluatorOf(call.node);
    if (!evaluator)
        return {};
    for (size_t input = evaluator->firstSetting; input < call.inputs.size(); ++input) {
        if (call.has(input) && !isSmallAndLoaded(call[input]))
            return {};
    }
    const bool findsOwnShape = call.node.is("Constant") || call.node.is("NonZero") || call.node.is("Dropout");
    if (!findsOwnShape && !std::ranges::all_of(call.resultTypes, isComplete))
        return {};
    return evaluator->run(call);
}

} // namespace opscope
