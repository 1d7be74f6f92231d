// One TensorFlow node while it is translated: its attributes, its inputs, and the means to add ONNX nodes for it.
#pragma once

#include "edit/graph_builder.h"
#include "formats/tensorflow/attributes.h"
#include "formats/tensorflow/translation/translated_graph.h"
#include "ir/refusal.h"

namespace opscope::tf {

using Settings = std::vector<Attribute>;

/// What folds becomes initializers and leaves no node.
class TranslationContext final : public Attributes, public GraphBuilder {
public:
    TranslationContext(TranslatedGraph& into, const Node& source, Values inputs, const Origin& origin);

    TranslatedGraph& translated;
    const Node& node;

    const Values& inputs() const { return m_inputs; }
    ValueId input(size_t index) const;
    TranslationContext withInputs(Values inputs) const { return {translated, node, std::move(inputs), origin()}; }

    // What is known of a value. Those that return no optional or pointer refuse the node if it is not known.

    /// The value's element type or, if that is unknown, the node's `T`.
    ElementType elementOrT(ValueId value) const;
    std::optional<int64_t> rankIfKnown(ValueId value) const;
    int64_t rank(ValueId value) const override;
    std::optional<int64_t> sizeIfKnown(ValueId value, int64_t axis) const;
    int64_t size(ValueId value, int64_t axis) const;
    /// Counts a negative axis from the end, and refuses one that the value does not have.
    int64_t axisOf(ValueId value, int64_t axis) const;
    /// The elements of a constant, flat; there must be `count` of them, if that is given.
    Dims numbers(ValueId value, std::optional<int64_t> count = {}) const;
    int64_t soleNumber(ValueId value) const { return numbers(value, 1)[0]; }
    /// The elements of a small constant in memory; none for any other value.
    std::vector<double> realsIfKnown(ValueId value) const;

    /// A constant scalar of the element type of `like`.
    ValueId scalar(float number, ValueId like);
    /// Adds the node as it is, for lack of a translation.
    ValueId standIn(ValueType type);

    /// Adds nothing if the value has that type.
    ValueId cast(ValueId value, ElementType type);
    /// As ONNX takes shapes and positions.
    ValueId asList(ValueId value);
    ValueId slice(ValueId value, int64_t axis, int64_t start, int64_t end, int64_t step = 1);
    /// A tensor of that shape, whose every element is the scalar `value`.
    ValueId filled(ValueId shape, ValueId value);

private:
    bool keeps(const Node& added) override;
    [[noreturn]] void refuseForShape(ValueId value) const;

    Values m_inputs;
};

} // namespace opscope::tf
