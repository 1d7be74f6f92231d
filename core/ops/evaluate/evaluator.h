// Computes operators whose inputs are constant. Results are recipes: nothing large is read until a result is.
#pragma once

#include "ops/operation.h"
#include "ops/slice_range.h"

namespace opscope {

/// Empty if the operator is not one that is folded, or not for these inputs.
using Results = std::vector<Tensor>;

/// A node that has passed inference, with its constant inputs.
struct Evaluation : NodeView {
    std::vector<std::optional<Tensor>> inputs; ///< Nothing for omitted ones.
    const Types& resultTypes;

    const Tensor& operator[](size_t input) const { return *inputs[input]; }
    int64_t rank() const { return std::ssize(inputs[0]->dims()); }
    ElementType resultType() const { return resultTypes[0].element; }
    Dims resultDims(size_t output = 0) const { return *resultTypes[output].dims(); }
};

/// The node's results, if its inputs are constant and `types` has its output shapes. Throws Error where running the
/// node would fail, as for an index out of range. Random operators are never folded.
Results evaluate(const Operation& operation, const Types& types);
Results evaluate(const Evaluation& call);

/// False where the operator looks only at the type or shape of that input.
bool readsElements(const Node& node, size_t input);
/// The axes whose sizes a Shape node gives.
SliceRange shapeAxes(const Node& node, int64_t rank);

struct Evaluator {
    Results (*run)(const Evaluation&);
    /// The inputs from here on are settings, such as axes, which must be at hand.
    size_t firstSetting = SIZE_MAX;
};

using Evaluators = std::unordered_map<std::string_view, Evaluator>;

// One for each file of this folder.
Evaluators elementwiseEvaluators();
Evaluators generatorEvaluators();
Evaluators indexingEvaluators();
Evaluators movementEvaluators();
Evaluators quantizationEvaluators();
Evaluators reductionEvaluators();

/// Whether a tensor that is at hand has an element of this magnitude or more, or a NaN. What ONNX leaves undefined for
/// such numbers is left to the runtime.
bool reaches(const Tensor& tensor, double magnitude);
bool hasNaN(const Tensor& tensor);

} // namespace opscope
