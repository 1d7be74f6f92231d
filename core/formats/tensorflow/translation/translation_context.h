// One TensorFlow node while it is translated: its attributes, its inputs, and the means to add ONNX nodes for it.
#pragma once

#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/translation/draft.h"
#include "ir/refusal.h"

namespace opscope::tf {

using Settings = std::vector<Attribute>;

class TranslationContext : public Attributes {
public:
    TranslationContext(Draft& into, const Node& translated, Values inputs, Origin origin)
        : Attributes(translated), draft(into), node(translated), m_inputs(std::move(inputs)),
          m_origin(std::move(origin)) {}

    Draft& draft;
    const Node& node;

    const Values& inputs() const { return m_inputs; }
    ValueId input(size_t index) const;
    TranslationContext withInputs(Values inputs) const { return {draft, node, std::move(inputs), m_origin}; }

    // What is known of a value. Those that return no optional or pointer refuse the node if it is not known.

    /// The value's element type or, if that is unknown, the node's `T`.
    ElementType element(ValueId value) const;
    std::optional<int64_t> rankIfKnown(ValueId value) const;
    int64_t rank(ValueId value) const;
    std::optional<int64_t> sizeIfKnown(ValueId value, int64_t axis) const;
    int64_t size(ValueId value, int64_t axis) const;
    /// Counts a negative axis from the end, and refuses one that the value does not have.
    int64_t axisOf(ValueId value, int64_t axis) const;
    bool isConstant(ValueId value) const { return draft.graph.values[value].constant.has_value(); }
    /// The elements of a constant, flat; there must be `count` of them, if that is given.
    Dims numbers(ValueId value, std::optional<int64_t> count = {}) const;
    int64_t number(ValueId value) const { return numbers(value, 1)[0]; }
    /// The elements of a small constant in memory; none for any other value.
    std::vector<double> realsIfKnown(ValueId value) const;

    ValueId constant(Tensor tensor);
    /// A constant int64 vector.
    ValueId list(const Dims& numbers) { return constant(Tensor::fromInts({std::ssize(numbers)}, numbers)); }
    /// A constant scalar of the element type of `like`.
    ValueId scalar(float number, ValueId like);

    ValueId make(std::string op, Values inputs, Settings settings = {});
    Values makeMany(std::string op, Values inputs, Settings settings, size_t outputCount);
    /// Adds the node as it is, for lack of a translation.
    ValueId standIn(ValueType type);

    /// Adds nothing if the value has that type.
    ValueId cast(ValueId value, ElementType type);
    /// As ONNX takes shapes and positions.
    ValueId asList(ValueId value);
    ValueId reshape(ValueId value, const Dims& dims) { return make("Reshape", {value, list(dims)}); }
    ValueId transpose(ValueId value, const Dims& order) { return make("Transpose", {value}, {{"perm", order}}); }
    ValueId slice(ValueId value, int64_t axis, int64_t start, int64_t end, int64_t step = 1);
    /// A tensor of that shape, whose every element is the scalar `value`.
    ValueId filled(ValueId shape, ValueId value);

private:
    [[noreturn]] void refuseForShape(ValueId value) const;

    Values m_inputs;
    Origin m_origin;
};

} // namespace opscope::tf
