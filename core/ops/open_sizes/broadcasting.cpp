// Operators that broadcast all their axes, or some.

#include "ops/broadcast.h"
#include "ops/open_sizes/open_size_rules.h"
#include "ops/readers/einsum.h"

#include <algorithm>
#include <map>

namespace opscope {
namespace {

void broadcastSizes(const Operation& operation, Types& types) {
    // Before that, the result has the shape of the first input.
    if (std::optional<Shape> shape = operation.node.opset >= 7 ? broadcastInputs(operation) : std::nullopt)
        types[0].shape = std::move(shape);
}

void expandedSizes(const Operation& operation, Types& types) {
    const std::optional<Terms> terms = operation.terms(1);
    if (!terms || !operation.shape(0))
        return;
    Shape wanted(terms->size());
    std::ranges::transform(*terms, wanted.begin(), dimOf);
    if (std::optional<Shape> shape = broadcastShapes(*operation.shape(0), wanted))
        types[0].shape = std::move(shape);
}

template <size_t Second>
void matrixBatchSizes(const Operation& operation, Types& types) {
    const std::optional<Shape>& left = operation.shape(0);
    const std::optional<Shape>& right = operation.shape(Second);
    if (!left || !right || left->size() < 3 || right->size() < 3)
        return;
    const std::optional<Shape> batch =
        broadcastShapes({left->begin(), left->end() - 2}, {right->begin(), right->end() - 2});
    if (Shape* result = batch ? resultOfRank(types, batch->size() + 2) : nullptr)
        std::ranges::copy(*batch, result->begin());
}

/// ONNX takes each label's first size, but ONNX Runtime stretches a 1.
void einsumSizes(const Operation& operation, Types& types) {
    const Equation equation = readEinsum(operation);
    // The axes that an ellipsis stands for are one label's.
    std::map<char, Shape> labelled;
    for (size_t input = 0; input < operation.node.inputs.size(); ++input) {
        const std::optional<Shape>& shape = operation.shape(input);
        if (!shape || input >= equation.inputs.size())
            return;
        const std::string& term = equation.inputs[input];
        auto axis = shape->begin();
        for (const char label : term) {
            const int64_t count = label == Equation::ellipsis ? std::ssize(*shape) + 1 - std::ssize(term) : 1;
            if (count < 0 || count > shape->end() - axis)
                return;
            std::optional<Shape> both = broadcastShapes(labelled[label], {axis, axis + count});
            if (!both)
                return;
            labelled[label] = std::move(*both);
            axis += count;
        }
    }
    Shape& result = types[0].shape.emplace();
    for (const char label : equation.result)
        std::ranges::copy(labelled[label], std::back_inserter(result));
}

} // namespace

OpenSizeRules broadcastingSizeRules() {
    OpenSizeRules rules = {{"Einsum", einsumSizes},
                           {"Expand", expandedSizes},
                           {"MatMul", matrixBatchSizes<1>},
                           {"MatMulInteger", matrixBatchSizes<1>},
                           {"QLinearMatMul", matrixBatchSizes<3>}};
    for (const std::string_view op :
         {"Add",     "And",  "BitShift",       "BitwiseAnd", "BitwiseOr",   "BitwiseXor", "Div",   "Equal",
          "Greater", "Less", "GreaterOrEqual", "Max",        "LessOrEqual", "Mean",       "Min",   "Mod",
          "Mul",     "Or",   "StringConcat",   "Pow",        "Sub",         "Sum",        "Where", "Xor"})
        rules.emplace(op, broadcastSizes);
    return rules;
}

} // namespace opscope
