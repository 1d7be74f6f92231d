// One TensorFlow node while it is translated: its attributes, its inputs, and the means to add ONNX nodes for it.
#pragma once

#include "edit/graph_builder.h"
#include "formats/tensorflow/attributes.h"
#include "ir/refusal.h"

#include <unordered_set>

namespace opscope::tf {

/// Every translation is written in this opset, which runtimes have long known.
constexpr int32_t translationOpset = 17;

using Values = std::vector<ValueId>;
using Settings = std::vector<Attribute>;

/// The ONNX graph that a TensorFlow graph is being translated into, and what is remembered about its values.
struct TranslatedGraph {
    Graph graph;
    Inferrer inferrer;
    int32_t opset = translationOpset; ///< For a later one, the nodes are respelt.
    /// The values that come from a stand-in or from a shape that is not known, so might be known if they were.
    std::unordered_set<ValueId> fromUnknown;

    /// What a SpaceToBatchND made a value from.
    struct Blocking {
        ValueId image = noId;
        Dims block;
        Dims paddings; ///< Before and after, axis by axis.
    };
    std::unordered_map<ValueId, Blocking> blockings;
    /// For an NHWC value, the same as NCHW.
    std::unordered_map<ValueId, ValueId> nchwForms;

    /// The plain formula for the result of an Erfc.
    struct PlainErfc {
        ValueId argument = noId; ///< Before any constant factors.
        ValueId value = noId;
    };
    std::unordered_map<ValueId, PlainErfc> plainErfcs;

    /// A value that is computed from random numbers and constants alone.
    struct Noise {
        ValueId drawn = noId; ///< The random numbers.
        ValueId shape = noId;
        ValueId bounds = noId; ///< Two numbers, between which each element lies.
    };
    std::unordered_map<ValueId, Noise> noises;
    /// For the random numbers of a dropout, how to turn it off.
    std::unordered_map<ValueId, Remedy> noiseRemedies;
};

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

    /// Null unless an ONNX operator of that name makes the value.
    const Node* producer(ValueId value, std::string_view op) const;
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
    Values standIn(const std::vector<ValueType>& outputTypes);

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
