// The ONNX graph that a TensorFlow graph is being translated into, with types inferred as it grows.
#pragma once

#include "ir/model.h"
#include "ops/inferrer.h"

#include <unordered_map>
#include <unordered_set>

namespace opscope::tf {

/// Every translation is written in this opset, which runtimes have long known.
constexpr int32_t translationOpset = 17;

using Values = std::vector<ValueId>;

class Draft {
public:
    Graph graph;

    /// Adds an ONNX node and makes its outputs. What folds becomes initializers and leaves no node.
    /// Throws Error if the node does not fit its inputs.
    Values add(Node node, size_t outputCount);
    /// Adds a node that stands in for one without a translation.
    Values addStandIn(Node node, const std::vector<ValueType>& outputTypes);

    /// Whether the value comes from a stand-in or from a shape that is not known, so might be known if they were.
    bool dependsOnUnknown(ValueId value) const { return m_obscure.contains(value); }
    /// Null unless an ONNX operator of that name makes the value.
    const Node* producer(ValueId value, std::string_view op) const;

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

private:
    Inferrer m_inferrer;
    std::unordered_set<ValueId> m_obscure;
};

} // namespace opscope::tf
